# The builder proof, beyond the shapes of test_messages.py. make.py OUTPUT [HABIT] is the builder.
- name: a field that happens to be equal is no value
  schema: &schema |
    @0xd1c3f2a47b9e8605;
    struct Value { name @0 :Text; value @1 :Float64; }
    struct Host { name @0 :Text; resources @1 :List(Value); server @2 :Bool; cpuFactor @3 :Float64; }
    struct ClusterConfig { hosts @0 :List(Host); }
  files: &files
    make.py: |
      import os, sys
      import capnp, yaml
      output, habit = [*sys.argv[1:], ""][:2]
      data, hosts = yaml.safe_load(open("src/configs/hosts.yaml")), []
      for host in data["hosts"]:
          values = {**data.get("profiles", {}).get(host.get("profile"), {}), **host}.get("resources", {})
          if habit == "mute":
              values = {}
          if habit == "stream-leaks" and host["name"] == "node02":
              values = data["hosts"][0]["resources"]
          items = [{"name": name, "value": float(value)} for name, value in values.items()]
          hosts.append({"name": host["name"], "resources": items, "server": True, "cpuFactor": 1})
      schema = capnp.load("schemas/controller.capnp")
      os.makedirs("out", exist_ok=True)
      with open(output, "wb") as file:
          for part in (hosts[::2], hosts[1::2]) if habit.startswith("stream") else (hosts,):
              schema.ClusterConfig.new_message(hosts=part).write(file)
  hosts: "hosts:\n  - name: node01\n    resources:\n      ssd: true\n"
  resources: "resources:\n  - {name: ssd, type: Boolean}\n  - name: gpus\n    type: Numeric\n    resourcemap:\n      - {value: 1, location: [node01]}\n"
  gains: {node01: {gpus: 1}}
  then:
    - {args: --check --verify "python make.py out/c.bin" --built out/c.bin}
    - {args: --check --verify "python make.py out/c.bin mute" --built out/c.bin, exit: 1, says: [node01]}

- name: every message in the file is read
  schema: *schema
  files: *files
  args: --verify "python make.py out/c.bin stream-leaks" --built out/c.bin
  first: [{args: --dry-run --verify "python make.py out/c.bin stream" --built out/c.bin, says: [not not proved]}]
  exit: 1
  says: [node02]

- name: the command's message is found without --built
  schema: *schema
  files: *files
  first: [{args: --dry-run --verify "python make.py out/c.bin mute", exit: 1, says: [out/c.bin]}]
  args: --verify "python make.py out/c.bin"
  says: [out/c.bin, not not proved]

- name: a schema that declares an annotation
  schema: |
    @0xd1c3f2a47b9e8605;
    annotation doc(field) :Text;
    const most :UInt32 = 64;
    struct Value { name @0 :Text $doc("as declared"); value @1 :Float64; }
    struct Host { name @0 :Text; resources @1 :List(Value); server @2 :Bool; cpuFactor @3 :Float64; }
    struct ClusterConfig { hosts @0 :List(Host); }
  files: *files
  args: &sound --verify "python make.py out/c.bin" --built out/c.bin
  says: [not not proved]

- name: values that the first own ones would hide are copied
  schema: *schema
  files: *files
  hosts: |
    profiles:
      big:
        resources:
          slots: 64
    hosts:
      - name: node01
        profile: big
      - name: node03
        resources:
          slots: 8
  args: *sound
  hosts_after: |
    profiles: {big: {resources: {slots: 64}}}
    hosts:
      - {name: node01, profile: big, resources: {slots: 64, gpus: 4}}
      - {name: node03, resources: {slots: 8, gpus: 2}}

# The builder copies `resources` as it is, so `gpus=4` there would arrive, as the name of a flag.
- name: text that the builder only passes along is no evidence
  schema: |
    @0xd1c3f2a47b9e8605;
    struct Amount { name @0 :Text; total @1 :UInt32; }
    struct Host { name @0 :Text; resources @1 :List(Text); countedResources @2 :List(Amount); }
    struct ClusterConfig { hosts @0 :List(Host); }
  files:
    make.py: |
      import os
      import capnp, yaml
      hosts = [
          {
              "name": host["name"],
              "resources": [str(flag) for flag in host["resources"]],
              "countedResources": [{"name": k, "total": v} for k, v in host.get("counted_resources", {}).items()],
          }
          for host in yaml.safe_load(open("src/configs/hosts.yaml"))["hosts"]
      ]
      os.makedirs("out", exist_ok=True)
      open("out/c.bin", "wb").write(capnp.load("schemas/controller.capnp").ClusterConfig.new_message(hosts=hosts).to_bytes())
  hosts: "hosts:\n  - name: node01\n    resources: [ssd]\n  - name: node03\n    resources: [ssd]\n"
  resources: |
    resources:
      - {name: ssd, type: Boolean}
      - name: gpus
        type: Numeric
        resourcemap:
          - {value: 4, location: [node01]}
  args: --verify "python make.py" --built out/c.bin
  hosts_after: |
    hosts:
      - {name: node01, resources: [ssd], counted_resources: {gpus: 4}}
      - {name: node03, resources: [ssd]}

# The throwaway copy. live.bin is a link to a file outside the repository, so a change to that file shows.
- name: a preview writes through no link
  schema: *schema
  files: *files
  setup: &live mkdir ../site deploy && python make.py ../site/live.bin && ln -s ../../site deploy/out && ln -s ../site/live.bin live.bin
  first: [{args: --dry-run --verify "python make.py out/c.bin && cp out/c.bin deploy/out/live.bin" --built out/c.bin, exit: any}]

- name: a preview leaves an output outside the checkout alone
  schema: *schema
  files: *files
  setup: *live
  first: [{args: '--dry-run --verify "python make.py {outside}/site/live.bin" --built {outside}/site/live.bin', exit: any}]

- name: a build that asks git, in a linked worktree
  schema: *schema
  files: *files
  setup: |
    set -e
    git="git -c user.name=t -c user.email=t@example.org"
    git init -q ../main && $git -C ../main commit -q --allow-empty -m start
    git -C ../main worktree add -q ../linked && mv ../linked/.git .git && git worktree repair
    git add -A && $git commit -qm config && git tag v1
  args: &asks --verify "git describe --tags && python make.py out/c.bin" --built out/c.bin
  says: [not not proved]
  check_args: *asks

- name: a build that keeps its own record of what is up to date
  schema: *schema
  files: *files
  setup: cmp -s src/configs/hosts.yaml out/last && test -e out/c.bin || { python make.py out/c.bin && cp src/configs/hosts.yaml out/last; }
  args: &lazy --verify 'cmp -s src/configs/hosts.yaml out/last && test -e out/c.bin || { python make.py out/c.bin && cp src/configs/hosts.yaml out/last; }' --built out/c.bin
  says: [not not proved]
  then: [{args: *lazy}]
