# make.py FOLDER OUTPUT [HABIT] is a builder; each habit is one way in which a real one may differ.
- name: a sound builder
  schema: &schema |
    @0xd1c3f2a47b9e8605;
    struct Value { name @0 :Text; value @1 :Float64; }
    struct Host { name @0 :Text; resources @1 :List(Value); }
    struct ClusterConfig { hosts @0 :List(Host); builtAt @1 :UInt64; }
  files: &files
    make.py: &make |
      import os, sys, time
      import capnp
      from ruamel.yaml import YAML
      folder, output, habit = [*sys.argv[1:], ""][:3]
      data, hosts = YAML(typ="safe").load(open(f"{folder}/hosts.yaml")), []
      for host in data["hosts"]:
          values = host.get("resources", {})
          if habit == "records":
              values = {item["name"]: item["value"] for item in values}
          if habit == "ignores":
              values.pop("gpus", None)
          if habit == "drops" and "gpus" in values:
              values.pop("slots", None)
          if habit == "leaks" and hosts:
              values = {item["name"]: item["value"] for item in hosts[-1]["resources"]} | values
          for group in data.get("groups", []) if habit == "groups" else []:
              values = group["resources"] | values if host["name"] in group["members"] else values
          hosts.append({"name": host["name"], "resources": [{"name": n, "value": v} for n, v in values.items()]})
      schema = capnp.load("schemas/controller.capnp")
      os.makedirs("out", exist_ok=True)
      open(output, "wb").write(schema.ClusterConfig.new_message(hosts=hosts, builtAt=time.time_ns()).to_bytes())
  args: &sound --verify "python make.py src/configs out/c.bin" --built out/c.bin
  says: [builtAt, not not run]

- name: a builder that ignores the new values
  schema: *schema
  files: *files
  args: --verify "python make.py src/configs out/c.bin ignores" --built out/c.bin
  exit: 1
  says: [node01, gpus]

- name: a builder that drops a live value
  schema: *schema
  files: *files
  args: --verify "python make.py src/configs out/c.bin drops" --built out/c.bin
  exit: 1
  says: [node01, slots]

- name: a builder that gives a value to another host
  schema: *schema
  files: *files
  args: --verify "python make.py src/configs out/c.bin leaks" --built out/c.bin
  exit: 1
  says: [node02, gpus]

- name: an old output proves nothing
  schema: *schema
  files:
    make.py: *make
    old/hosts.yaml: "hosts:\n  - {name: node01, resources: {slots: 8, gpus: 4}}\n  - {name: node02, resources: {slots: 8}}\n  - {name: node03, resources: {gpus: 2}}\n"
  setup: python make.py old out/c.bin
  args: --verify true --built out/c.bin
  exit: stop

- name: one cluster's output does not vouch for another's
  schema: *schema
  files:
    make.py: *make
    west/hosts.yaml: "hosts:\n  - {name: node01, resources: {slots: 8}}\n"
    west/resources.yaml: "resources:\n  - name: gpus\n    resourcemap:\n      - {value: 4, location: [node01]}\n"
  args: --verify "python make.py src/configs out/a.bin && python make.py west out/b.bin ignores" --built out/a.bin --built out/b.bin
  exit: 1
  says: [b.bin]

- name: the builder chooses the style
  schema: *schema
  files: *files
  hosts: "hosts:\n  - name: node01\n  - name: node03\n"
  args: --verify "python make.py src/configs out/c.bin records" --built out/c.bin
  says: [records]
  hosts_has: ['name: gpus']

- name: the builder clears a doubt
  schema: *schema
  files: *files
  hosts: &groups |
    hosts:
      - name: node01
        resources:
          slots: 8
      - name: node03
    groups:
      - name: big
        members: [node01]
        resources:
          gpus: 8
  args: *sound

- name: the builder confirms a doubt
  schema: *schema
  files: *files
  hosts: *groups
  args: --verify "python make.py src/configs out/c.bin groups" --built out/c.bin
  exit: 1
  says: [node01, gpus]

- name: the proof can be repeated afterwards, and in CI
  schema: *schema
  files: *files
  then:
    - {args: *sound}
    - {args: --verify "python make.py src/configs out/c.bin ignores" --built out/c.bin, exit: 1, says: [gpus]}
    - {args: --check --verify "python make.py src/configs out/c.bin" --built out/c.bin}
    - {args: --check --verify "python make.py src/configs out/c.bin ignores" --built out/c.bin, exit: 1, says: [gpus]}

# The schema alone
- name: a value is not proved in a field that is not for it
  schema: |
    @0xd1c3f2a47b9e8605;
    struct Value { name @0 :Text; unit @1 :Text; capacity @2 :UInt8; }
    struct Host { name @0 :Text; resources @1 :List(Value); }
    struct ClusterConfig { hosts @0 :List(Host); }
  resources: &large "resources:\n  - name: gpus\n    type: Numeric\n    resourcemap:\n      - {value: 300, location: [node01]}\n"
  exit: stop

- name: generic pairs in a nested struct
  schema: |
    @0xd1c3f2a47b9e8605;
    struct Pair(K, V) { key @0 :K; value @1 :V; }
    struct Capacity { cores @0 :UInt16; resources @1 :List(Pair(Text, Text)); }
    struct Host { name @0 :Text; capacity @1 :Capacity; }
    struct ClusterConfig { hosts @0 :List(Host); }

- name: one field for numbers and one for text
  schema: |
    @0xd1c3f2a47b9e8605;
    struct Value { name @0 :Text; strVal @1 :Text; numVal @2 :Float64; }
    struct Host { name @0 :Text; resources @1 :List(Value); }
    struct ClusterConfig { hosts @0 :List(Host); }
  resources: |
    resources:
      - name: gpus
        type: Numeric
        resourcemap:
          - {value: 4, location: [node01]}
      - name: room
        type: String
        resourcemap:
          - {value: east, location: [node01]}
  gains: {node01: {gpus: 4, room: east}}
