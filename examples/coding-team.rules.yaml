# yaml-language-server: $schema=../schema/rules.schema.json
#
# Rules for engineers' coding agents. Make a team called Platform, change the programs
# to your own, and run: countersign rules apply THIS_FILE
version: 1
rules:
  - id: builds
    tools: [Bash]
    when: command.program in ["go", "cargo"] && command.args[0] in ["build", "test", "vet", "check", "fmt"]
    then: allow

  - id: look-at-cluster
    tools: [Bash]
    when: >
      command.program == "kubectl" && command.args[0] in ["get", "describe", "logs"] &&
      !command.args.exists(a, a.lowerAscii().contains("secret"))
    then: allow
    unconfined: true

  - id: own-branches
    tools: [Bash]
    when: push != null && push.remote == "origin" && !push.branch.startsWith("release/")
    then: allow

  - id: no-forced-push-to-default
    tools: [Bash]
    when: push != null && push.forced && push.default
    then: deny
    reason: The default branch's history is never rewritten.

  - id: infrastructure
    tools: [Bash]
    when: command.program in ["terraform", "tofu"] && command.args.exists(a, a in ["apply", "destroy", "import"])
    then: ask
    reason: Platform approves changes to infrastructure.
    approvers: [{ team: Platform }]
    expires: 4h

  - id: deployment-files
    tools: [Edit, Write]
    when: paths.exists(p, p.access == "write" && p.path.startsWith("deploy/"))
    then: ask
    approvers: [{ team: Platform }]

  # Watched: see in the console how often it would stop someone, then take `watch` off.
  - id: no-publishing
    tools: [Bash]
    when: command.program in ["npm", "pnpm", "cargo"] && "publish" in command.args
    then: deny
    reason: Packages are published by CI.
    watch: true

tests:
  - { tool: Bash, input: { command: go test ./... }, expect: allow, rule: builds }
  - { tool: Bash, input: { command: go test ./... && rm -rf src }, expect: ask }
  - { tool: Bash, input: { command: kubectl get pods }, confined: true, expect: allow }
  - { tool: Bash, input: { command: kubectl get secrets }, expect: ask }
  - { tool: Bash, input: { command: git push origin fix-login }, expect: allow, rule: own-branches }
  - { tool: Bash, input: { command: git push origin release/2 }, expect: ask }
  - { tool: Bash, input: { command: git push --force origin main }, expect: deny }
  - { tool: Bash, input: { command: sudo -u ops terraform apply }, expect: ask, rule: infrastructure }
  - { tool: Write, input: { file_path: deploy/web.yaml, content: "" }, expect: ask, rule: deployment-files }
  - { tool: Write, input: { file_path: src/app.go, content: "" }, expect: allow }
  - { tool: Bash, input: { command: npm publish }, expect: deny, rule: no-publishing }
