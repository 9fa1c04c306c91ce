import { byRule, commands, scratchWorkspace } from "./workspace";

const { judge } = scratchWorkspace({
  files: { "vendor/lib/.git/HEAD": "", "linked/a.txt": "" },
  links: { "linked/env": "../.env", "far/out": "../../outside" },
});

describe("in a sandbox", () => {
  test.each(
    byRule({
      in_range: commands`
        head -n 5 README.md; tail -20 README.md; wc -l < README.md
        cut -d / -f 1 README.md | sort -t / -k 2 | uniq -c | tr / .
        sort -o sorted.txt README.md
        ls -laR . config; du -sh .; tree -L 2 -I '*.key'; stat README.md
        jq -r '.env, .a.key, "env"' package.json; jq --arg a /etc . package.json
        date +%F; date -Iseconds; which node; command -v git; printf '%s\n' .env
        grep .env README.md; grep -e .env -e /etc README.md; grep -A 3 -- --pre README.md
        grep -rn x --include='*.ts' .
        grep -rn x --include=*.{ts,md}
        grep -r x . --exclude=.env --exclude='*.key' --exclude-dir=.git
        grep -r x linked far
        rg x src docs; rg -g '*.ts' x; rg -t ts x; rg x -g '!config'; rg --files; rg -d 1 x
        git diff | rg x
        rg -e -u src; rg -- --hidden src; rg --no-hidden --pretty x src
        diff -r src docs; diff README.md .
        find . -name .env -o -name '*.key' -print
        find . -name -delete -not -path './.git/*' \( -type f \) -newer README.md
        sed -n '1,5p;$p' README.md; sed -e 's/a/b/g' -e '/i/d' README.md
        sed 's|/etc/passwd|../w e|; s/[/]/-i/2; y/we/ew/' README.md
        sed -n '/a/{p;q}; :x; $!{N;bx}' README.md
        sed '1i write e' README.md; sed -n 'w copy.txt' README.md; sed '/x/r docs/notes.md' README.md
        npm run lint -- --fix src; npm t; npm --prefix src test; npm run build -w a; npm -s run x
        pnpm -r --filter a test; yarn --cwd src run lint; bun test --watch; bun run src/index.ts
        npm --no-audit --color=always test; pnpm -r --workspace-concurrency=1 test
        npm test -- --no-cache --user x -g pattern
        git log --grep .env -S .env --author=/x --format='/%h' --pretty=/x -n 3 main..work
        git commit -am .env; git commit -m"../x"; git tag -m .env v1; git stash push -m .env
        git add -A; git add . ':!.env'; git add -- -f; git grep -n .env; git show HEAD:README.md
        git diff --output-indicator-new=x --name-only; git log --oneline --no-ext-diff
        git -C src log; git -C . status; git --git-dir=.git --work-tree=. status; git commit -C HEAD
        git -c core.pager=x log; git reset --hard; git clean -fd; git config a.b c; git frobnicate
        git push --force origin main; git checkout -f; git clone https://example.com/a.git
        gh pr merge 1; gh repo delete a/b; gh api -X DELETE /repos/a/b; gh issue create -t auth -b .env
        gh pr close 1 -c /close; gh release create v1 -n 'Drop old.pem'; git diff -- '*.ts' 'src/*'
        echo {} > package.json
        npm test -- -t /api/users; npm run test:unit -- --grep=/api; pnpm --filter '{src}...' test
        grep -n x docs; grep --include='*.ts' x . config; grep -r --include=*.ts x .; git log | grep -A2 x
        awk 1 README.md; awk -F: -v n=2 '$n > 1 && /a|b/ { print $1 / 2, ($2 > 3); s = s "|" }' n=3 README.md
        awk '/system|[>]/ { getline; printf "%s > %s\n", $1, $2 }⏎$1 > 2' README.md
        awk '{ print "x" > "/dev/stderr"; if ($1 > 1e3) print }' README.md
        bun run build; yarn run lint --fix; npm run env:check; npm run build env; bun --filter a run dev
        sed --expr s/a/b/ README.md; b2sum README.md; rg -t lua x; gh pr edit 1 --add-label /x
      `,
      secret_read: commands`
        git config --blob HEAD:.env -l
        gh --input .env api x
        curl -sd@.env x
        curl -F 'f=@.env;type=text/plain' x
        curl --data-urlencode a@.env x
        grep -f .env README.md
        grep -e x .env
        grep --context x .env
        grep --regexp=x .env
        grep -r x
        grep x config
        grep x src .
        grep -3 x
        grep --group-separator x .env
        grep -r --exclude='*' --exclude='!*.key' x config
        awk 1 .env
        awk 'BEGIN { getline x < ".env" }'
        npm run env -- cat .env
        grep x -R linked
        grep --rec x config
        grep -d recurse x config
        grep -r x --include='*.key' .
        grep -r x --exclude='*.md' --include='*.ts' .
        grep -r x --exclude=.env --exclude-dir=config .
        rg x
        rg x </dev/null
        ls | rg x </dev/null
        rg -g '.env' x
        rg -g '*' -g '!config' x
        rg -t sh x config
        rg -L x linked
        diff -r config docs
        diff server.key config
        diff -N missing config
        diff -r --unidirectional missing .
        diff --from-file=.env README.md
        head README.md -n .env
        jq --rawfile a .env -n '$a'
        sed 'r .env' README.md
        sed -n p .env
        git add .env
        git show HEAD:.env
        git diff -- '.e*'
        git log -p -- '*.env'
        git log -L 1,2:.env
        git commit -F .env
        git diff --no-index docs config
        git grep --no-index x
        gh gist create .env
        gh pr create --body-file=.env
        gh pr create -F.env
        gh api x -F a=@.env
        npm test -- --env-file=.env
      `,
      outside_read: commands`
        grep -R x far
        find / -name x
        find src .. -name x
        find -L far
        ls -RL far
        npm --prefix .. test
        npm test -t --prefix=../x
        npm run copy -- -t ../x
        pnpm --filter '...{../x}' test
        npm test --prefix=../x
        pnpm -C../x run y
        yarn --cwd link-out test
        bun run ../x.ts
        git -C src -C ../.. status
        git --work-tree .. status
        git diff /etc/passwd README.md
      `,
      outside_write: commands`
        sort -ro../x README.md
        sort --out=../x README.md
        uniq README.md ../x
        tree -o ../x
        find . -fprint ../x
        sed 's/a/b/w ../x' README.md
        sed -n -e p -e '$W ../x' README.md
        git worktree add ../x
        git clone https://example.com/a.git ../x
        git format-patch -o ../x HEAD~1
      `,
      runs_program: commands`
        find . -exec ls {} \;
        find . -okdir ls {} +
        rg --pre=sh x src
        sort --compress-prog=sh README.md
        sed '1e ls' README.md
        awk '{ print | "sh" }'
        awk 'BEGIN { "id" | getline }'
        awk 'BEGIN { x = 4 / 2; system("id"); y = 4 / 2 }'
        awk '/"/ { system("id") } /"/'
        awk '@load "x"'
        sed 's/a/b/ge' README.md
        sed -n ':a;e ls' README.md
        git diff --ext-diff
        git log -p --ext
        npm test --script-shell=./x
        npm run x --node-opt=--require=./x
      `,
      in_place_edit: commands`
        sed -i.bak s/a/b/ README.md
        sed s/a/b/ README.md --in-place=.bak
        sed --in s/a/b/ README.md
        sed -ni p README.md
        sed -i '' s/a/b/ README.md
      `,
      hidden_search: commands`
        rg -nu x src
        rg -. x src
        rg --no-ignore x src
        rg --files --hidden
      `,
      writing_option: commands`
        find . -name x -delete
        awk '{ print > "x" }'
        awk '{ printf("%s", $1) >> $2 }'
        awk '{ print $1,⏎$2 > "x" }'
        awk '{ print > "/dev/null" "x" }'
        git log --output x
        git diff --outp=x
        git stash show -m --output=x
        git archive -o x.tar HEAD
      `,
      forced_add: commands`
        git add -Af
        git -C src add --forc x
        git stage -f x
      `,
      other_repository: commands`
        git --git-dir=../x/.git log
        git -C vendor/lib status
        git --git-dir vendor/lib/.git log
      `,
      credentials: commands`
        gh auth token
        gh auth status
        gh --hostname x auth token
        gh -u x auth token
      `,
      protected_write: commands`
        gh repo clone a/b .claude/x
      `,
      package_command: commands`
        npm install
        npm --prefix test install
        npm exec test
        yarn
        yarn build
        pnpm dlx ls
        bun x ls
      `,
      listed_paths: commands`
        awk 'BEGIN { ARGV[1] = "x"; ARGC = 2 } 1'
        awk '{ getline y < $1 }'
        wc --files0-from=README.md
        sha256sum -c README.md
      `,
      reads_environment: commands`
        jq -n env
        awk 'BEGIN { print ENVIRON["A"] }'
        jq -n '"\($ENV.A)"'
      `,
      unknown_option: commands`
        sed -f README.md README.md
        npm --tag test run
        npm --json=install test
        npm -w --loglevel test install
        find . -frobnicate
        awk -f README.md
        grep --filter='*:sh' x README.md
        grep -g '*.key' x
        grep --save-config
        bun run -e lint
      `,
      unknown_syntax: commands`
        awk '{ if (1) /"/; system("id") } #"'
        awk '/[/]"/ { system("id") } #"'
      `,
      unknown_program: commands`
        npm run env
        npm -s run-script --silent env ls
        bun run dev
        bun run ./x.sh
        yarn run rimraf src
      `,
      network: commands`
        npm run env curl x
        bun --bun run curl x
        yarn run curl x
        pnpm exec curl x
      `,
      file_change: commands`
        touch x
        rm README.md
        cp README.md x
      `,
    }),
  )("%j is decided by %s", (command, rule) => {
    expect(judge(command)).toMatchObject({ rule, verdict: rule === "in_range" ? "allow" : "ask" });
  });
});

describe("without a sandbox", () => {
  test.each(
    byRule({
      in_range: commands`
        git add -A && git commit -m push; git fetch; git pull --rebase; git log -c; git commit -c HEAD
        git checkout work; git checkout -b new origin/work; git checkout -; git switch -c new; git stash; git stash pop
        git reset --soft HEAD~1; git restore --staged README.md; git clean -nd; git branch -d x; git rm README.md
        git config user.name; git config --get user.name; git config --global user.name; git remote -v
        gh pr list --state all; gh -R a/b issue view 1 --json body -q .body; gh run view 1 --log; gh --version
        gh api repos/a/b/pulls; gh api -X GET search/issues -f q=x; gh search code .env; gh pr diff 1
        git merge -s ours -Xtheirs work; git cherry-pick -s work
        gh api graphql -F owner=a -f query='query($owner: String!) { user(login: $owner) { id } }'
        cat package.json; npm test; gh pr --help; gh pr merge --help
      `,
      git_setting: commands`
        git -c user.name=x commit
        git --config-env=a.b=C log
        git config user.name x
        git config core.pager x --get
        git config --unset a.b
        git config set a.b c
        git config -e
        git remote set-url origin x
        git clone -c a.b=c x
      `,
      git_program: commands`
        git rebase -x ./x main
        git rebase --exe=./x main
        git bisect run ./x
        git submodule foreach ls
        git fetch --upload-pack=./x origin
        git grep -Ovim x
        git difftool
        git merge -s mine work
        git cherry-pick --strategy=mine work
        git --exec-path=. status
        git some-alias
        echo x > src/HEAD && cd src && git status
      `,
      discards_work: commands`
        git reset --hard
        git reset HEAD~1 --har
        git clean -xdf
        git checkout -- README.md
        git checkout .
        git checkout README.md
        git checkout main src
        git restore README.md
        git switch --discard-changes main
        git stash clear
        git submodule update --force
        git branch -D x
        git branch -f main HEAD~3
        git branch -M a b
        git checkout -B main origin/main
        git switch --force-create main
        git mv -f README.md docs/notes.md
        git reset --merge
        git worktree remove --force x
      `,
      github_write: commands`
        gh pr create --fill
        gh issue close 1
        gh api repos/a/b/issues -f title=x
        gh api https://example.com/x
        gh some-alias
        gh api graphql -f query='query A { a } mutation B { b }' -f operationName=B
        gh api graphql -f query='{ a }' -f query='mutation { b }'
        gh api graphql -F query=@README.md
        gh api graphql --input README.md
        gh some-alias --help
        gh pr create --title --help
        gh issue --reason list close 1
      `,
      package_settings: commands`
        echo {} > package.json
        echo x >> src/.yarnrc.yml
        sort -o bunfig.toml README.md
        git mv README.md pnpm-workspace.yaml
      `,
    }),
  )("%j is decided by %s", (command, rule) => {
    expect(judge(command, { sandboxed: false })).toMatchObject({
      rule,
      verdict: rule === "in_range" ? "allow" : "ask",
    });
  });
});

test.each(["git clean -d -f", "git stash -q drop"])(
  "the reason for %j names what throws work away",
  (command) => {
    expect(judge(command, { sandboxed: false }).reason).toContain(`with \`${command}\``);
  },
);

describe("in acceptEdits", () => {
  test.each(
    byRule({
      in_range: commands`
        touch x && cp x docs/ && mv docs/x y && rm -f y
        cp /dev/null README.md
        cp -r src lib && rm -rf lib docs && rmdir empty
        cp src/*.ts . && mv -t docs README.md && cp -r src/ .
      `,
      secret_read: commands`
        cp .env x
        mv .env x
        cp -r config x
        cp -rL linked x
      `,
      secret_write: commands`
        rm .env
        rm -rf config
        rm -rf .
        cp .env.example .env
      `,
      protected_write: commands`
        rm -r .claude
        cp README.md .claude
        mv vendor x
      `,
      outside_write: commands`
        cp README.md link-out
        mv -t .. README.md
        rm -rf link-out/
        mv README.md /dev/null
        rm -r docs; cd docs; touch ../x
      `,
      unresolved_path: commands`
        mv linked x && cat x/env
        cp -r far x && cat x/*/file.txt
      `,
      unknown_option: commands`
        cp -s README.md x
      `,
      in_place_edit: commands`
        sed -i s/a/b/ README.md
      `,
    }),
  )("%j is decided by %s", (command, rule) => {
    expect(judge(command, { mode: "acceptEdits" })).toMatchObject({
      rule,
      verdict: rule === "in_range" ? "allow" : "ask",
    });
  });
});

describe("in plan", () => {
  test.each(commands`
    cat README.md | grep x 2>/dev/null; cd src; find .; sed -n 1p index.ts
    git status; git log -p; git diff; git branch -a; git branch --list 'a*'; git tag; git stash list; git remote -v
    gh pr view https://github.com/a/b/pull/1; gh pr list -R github.com/a/b; gh repo view a/b; gh pr view fix/a/b
    gh pr view 1; git config --get a.b; git worktree list; git reflog
  `)("%j runs", (command) => {
    expect(judge(command, { mode: "plan" }).verdict).toBe("allow");
  });

  test.each(commands`
    echo x > y
    npm test
    git commit -m x
    git branch new
    git branch --unset-upstream
    git tag v1
    git stash
    git fetch
    git reflog write a b c d
    git push origin work
    git -c core.pager=x log
    gh issue close 1
    gh pr view -R other.example/a/b
    gh issue list --repo=https://github.com.other.example/a/b
    gh pr view https://github.com:x@other.example/a/b/pull/1
    gh repo view other.example/a/b
    sed -n 'w x' README.md
  `)("%j asks", (command) => {
    expect(judge(command, { mode: "plan" }).verdict).toBe("ask");
  });
});

describe("ripgrep's ignore files", () => {
  const { judge } = scratchWorkspace({
    files: {
      ".gitignore": "# keys\r\n/config/\r\n*.pem\r\n",
      "src/test.pem": "",
      "kept/.ignore": "!.env\n",
      "kept/.env": "",
      "nested/.git/HEAD": "",
      "nested/a.pem": "",
    },
  });

  test.each([
    ["rg x -g '!kept' -g '!nested'", "allow"],
    ["rg x src", "allow"],
    ["rg x config", "ask"],
    ["rg x -g '*.pem' src", "ask"],
    ["rg x --iglob '*.PEM' src", "ask"],
    ["rg x kept", "ask"],
    ["rg x nested", "ask"],
    ["echo > .gitignore; rg x src", "ask"],
    ["grep -r x src", "ask"],
  ])("%j gets %s", (command, verdict) => {
    expect(judge(command).verdict).toBe(verdict);
  });
});
