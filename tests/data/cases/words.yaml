# A word that the tool does not know must not let a change through.
- name: a host with a role of its own is not reached unasked
  resources: &default "resources:\n  - {name: slots, type: Numeric}\n  - name: scratch\n    type: Numeric\n    resourcemap:\n      - {value: 500, location: [default]}\n"
  hosts: &login |
    hosts:
      - name: node01
        resources:
          slots: 8
      - name: node02
      - name: door1
        role: gateway
  exit: stop
  says: [door1, --client, --per-host]

- name: it is passed by once it is called a client
  resources: *default
  hosts: *login
  args: --client door1
  gains: &servers {"node[01-02]": {scratch: 500}}

- name: or reached once that is confirmed
  resources: *default
  hosts: *login
  args: --per-host scratch
  gains: {"node[01-02]": {scratch: 500}, door1: {scratch: 500}}

- name: a flag that sets a host apart
  resources: *default
  hosts: |
    hosts:
      - name: node01
        resources:
          slots: 8
      - name: node02
      - name: door1
        options: {takes_work: false}
  exit: 1
  says: ["options.takes_work: false", "hosts.yaml:6"]

- name: a section with no known server
  resources: *default
  hosts: |
    compute_nodes:
      - name: node01
        resources:
          slots: 8
    login_nodes:
      - name: door1
        model: epyc
  exit: 1
  says: [door1, login_nodes]

- name: a server is not passed by for the name of one of its groups
  resources: *default
  hosts: |
    hosts:
      - name: node01
        groups: [compute]
        resources:
          slots: 8
      - name: node02
        groups: [batch_clients, compute]
  exit: 1
  says: [node02, batch_clients]

- name: hosts that differ as servers do are reached
  resources: *default
  hosts: |
    hosts:
      - name: node01
        model: epyc
        address: 10.0.0.1
        max_jobs: 64
        resources:
          slots: 8
      - name: node02
        model: xeon
        address: 10.0.0.2
        max_jobs: 16
        description: the old one
  gains: *servers

- name: an unknown field may make a default a pool
  resources: &site "resources:\n  - name: seats\n    type: Numeric\n    sitewide: true\n    resourcemap:\n      - {value: 50, location: [default]}\n"
  exit: stop
  says: [sitewide, --per-host, --skip]

- name: until the user says that it does not
  resources: *site
  args: --per-host seats
  gains: {"node[01-03]": {seats: 50}}

- name: a key that the builder only tolerates holds no values
  build: |
    _UNMAPPED_BUT_VALID_ITEM_KEYS = {"allocated", "resourcemap"}
  hosts: &allocated "hosts:\n  - name: node01\n    allocated: {slots: 2}\n  - name: node03\n"
  exit: stop
  says: [allocated]

- name: a key that the schema contradicts needs the builder
  schema: |
    @0xd1c3f2a47b9e8605;
    struct Value { name @0 :Text; value @1 :Float64; }
    struct Host { name @0 :Text; resources @1 :List(Value); }
    struct ClusterConfig { hosts @0 :List(Host); }
  hosts: *allocated
  exit: stop
  says: [allocated, --verify]

- name: one token shows no separator
  hosts: "hosts:\n  - name: node01\n    gres: \"slots:8\"\n  - name: node03\n"
  exit: stop
  says: [--verify]

- name: a placeholder for no values
  hosts: |
    hosts:
      - name: node01
        resources: (cs slots=8)
      - name: node03
        resources: "-"
  hosts_after: |
    hosts:
      - {name: node01, resources: (cs slots=8 gpus=4)}
      - {name: node03, resources: (gpus=2)}
  rewrites: 2

- name: a range with a field that cannot be every host's is not split
  hosts: "hosts:\n  - name: node[01-04]\n    address: 10.0.0.1\n    resources:\n      slots: 8\n"
  exit: stop
  says: [address]

- name: a map in a file of any kind keeps the key
  build: &allows |
    _UNMAPPED_BUT_VALID_ITEM_KEYS = {"comment", "resourcemap"}
  files: {src/configs/site.json: '{"resources": [{"name": "seats", "resourcemap": [{"value": 5, "location": ["all"]}]}]}'}
  may_stop: true
  says: [site.json]

- name: so does an ignored one beside the cluster
  build: *allows
  files:
    .gitignore: "*.local.yaml\n"
    src/configs/resources.local.yaml: &pool "resources:\n  - name: seats\n    resourcemap:\n      - {value: 5, location: [all]}\n"
  setup: git init -q
  may_stop: true
  says: [resources.local.yaml]

- name: prose, comments and a schema do not
  build: *allows
  build_after: |
    _UNMAPPED_BUT_VALID_ITEM_KEYS = {"comment"}
  files:
    docs/old.md: "Once:\n\n    resourcemap:\n      - {value: 5, location: [all]}\n"
    src/xcecommon/mapping.py: "\"\"\"Not mapped: resourcemap: [{value, location: [hosts]}]\"\"\"\n# resourcemap: [{value: 5, location: [all]}]\n"
    include/types.h: "/* resourcemap: [{value, location}] would go here */\n"
    resources.schema.json: '{"properties": {"resourcemap": {"type": "array", "items": {"required": ["location"]}}}}'
  says: ["docs/old.md:3"]

- name: an include names the option that clears it
  hosts: |
    include:
      - profile.common
    batch:
      nodes:
        node01:
          resources: {slots: 8}
  resources: *default
  exit: stop
  says: [--ignore-key]

- name: nor one with a first position, until that is ruled out
  hosts: "hosts:\n  - name: node[01-04]\n    place: {first_slot: 1}\n    resources:\n      slots: 8\n"
  first: [{args: --dry-run, exit: 2, says: ["hosts.yaml:3", --ignore-key first_slot]}]
  args: --ignore-key first_slot
  rewrites: 1

- name: nor one with a numbered name that no other record has
  hosts: "hosts:\n  - name: node[01-04]\n    bmc: mgmt01\n    resources:\n      slots: 8\n"
  exit: 2
  says: [bmc]

- name: hardware, tags and a word that others have do not keep a range whole
  hosts: |
    hosts:
      - name: node[01-04]
        real_memory: 512000
        cpu_factor: 1.5
        features: [avx512, "gpu:a100:4"]
        image: rocky9
        resources:
          slots: 8
      - {name: fat01, image: rocky9}
  rewrites: 1

- name: flags, states and sections of any name set a host apart
  resources: *default
  hosts: |
    nodes:
      - {name: node01, enabled: true, state: up, max_jobs: 8, resources: {slots: 8}}
      - {name: node02, enabled: yes, state: UP, max_jobs: 0, rack: east, serial: AB12, bmc: node02.ipmi}
      - {name: a, enabled: false}
      - {name: b, compute: 0}
      - {name: c, state: drained}
      - {name: d, tags: [login]}
      - {name: e, type: frontend}
      - {name: f, role: login2}
      - {name: g, server: true, role: client}
      - {name: h, role: submit, resources: {slots: 1}}
      - {name: k, state: down-2024}
      - {name: l, decommissioned: 2024-01-01}
      - {name: i, groups: [viz]}
    workers:
      - {name: j}
  exit: 1
  says: [12 problems, not node02]

- name: with no evident server, what all hosts share sets none apart
  resources: *default
  hosts: "hosts:\n  - {name: node01, pool: batch}\n  - {name: node02, pool: batch}\n"
  args: --style mapping
  gains: *servers
  rewrites: 2

- name: a host that a map names is an evident server, and so are its like
  resources: "- {name: a, resourcemap: [{value: 1, location: node02}, {value: 2, location: default}]}\n"
  hosts: "- {name: node01, resources: {b: 1}}\n- {name: node02, role: viz}\n- {name: node03, role: viz}\n"
  gains: {node01: {a: 2}, node02: {a: 1}, node03: {a: 2}}
  rewrites: 3

- name: a client that is not there is a mistake
  args: --client door9
  exit: 2
  says: [door9]

- name: a known field with an unknown word may make a default a pool
  resources: "- {name: seats, scope: site, resourcemap: [{value: 50, location: default}]}\n"
  exit: 1
  says: ["scope: site"]

- name: and so may a section
  resources: "numeric:\n  slots:\nfloating:\n  seats: {resourcemap: [{value: 50, location: default}]}\n"
  exit: 1
  says: [the section floating]

- name: known fields do not
  resources: "- {name: a, type: int, scope: host, consumable: yes, unit: GB, resourcemap: [{value: 5, location: default}]}\n"
  gains: {"node[01-03]": {a: 5}}

- name: a key that is listed for another section still holds values
  build: |
    _UNMAPPED_BUT_VALID_ITEM_KEYS = {"queues": {"resources"}, "hosts": {"owner"}}

- name: of two keys, the one that the builder does not ignore holds values
  build: |
    _UNMAPPED_BUT_VALID_ITEM_KEYS = {("hosts", "allocated")}
  hosts: "- {name: node01, allocated: {slots: 2}, offers: {slots: 8}}\n- {name: node03}\n"
  key: offers
  rewrites: 2

- name: another host's string shows the separator
  hosts: "- {name: node01, gres: 'slots:8'}\n- {name: node02, gres: 'slots:8,gpus:1'}\n- {name: node03}\n"
  hosts_after: "[{name: node01, gres: 'slots:8,gpus:4'}, {name: node02, gres: 'slots:8,gpus:1'}, {name: node03, gres: 'gpus:2'}]"
  rewrites: 2

- name: or an example in a comment
  hosts: "- name: node01\n  # gres: slots:8;gpus:1\n  gres: slots:8\n- {name: node03}\n"
  hosts_after: "[{name: node01, gres: 'slots:8;gpus:4'}, {name: node03, gres: 'gpus:2'}]"
  rewrites: 2

- name: Grid Engine's word for no values
  hosts: "- {name: node01, resources: 'slots=8,a=1'}\n- {name: node03, resources: NONE}\n"
  hosts_after: "[{name: node01, resources: 'slots=8,a=1,gpus=4'}, {name: node03, resources: gpus=2}]"
  rewrites: 2

- name: a dash is no value of a String resource, but a dash in quotes is
  resources: |
    - {name: a, type: String, resourcemap: [{location: node01, value: -, }]}
    - {name: b, type: String, resourcemap: [{value: "-", location: node01}]}
  gains: {node01: {b: "-"}}
  stays: [a]

- name: a field of any name that names a host with values is a doubt
  hosts: "- {name: node01, resources: {slots: 8}}\n- {name: node02}\n- {name: node03, clone_of: node01, via: node02}\n"
  first: [{args: --dry-run, exit: 1, says: [may inherit]}]
  args: --ignore-key clone_of
  rewrites: 2

- name: maps in files of other formats keep the key
  build: *allows
  files:
    extra/site: "resourcemap:\n  - {value: 5, location: [all]}\n"
    extra/site.xml: '<resourcemap><entry value="5" location="all"/></resourcemap>'
    extra/more.py: 'item["resourcemap"] = [dict(value=5, location=["all"])]'
    extra/url.json: '{"doc": "see // and #", "resourcemap": [{"location": []}]}'
    extra/y.inc: "m: &m [{value: 5, location: [all]}]\nresourcemap: *m\n"
  says: [extra/more.py, extra/site.xml, and 2 more]

- name: and so does one in an ignored folder beside a cluster at the top
  paths: {hosts: hosts.yaml, resources: resources.yaml}
  build: *allows
  files: {.gitignore: "local/\n", local/more.yaml: *pool}
  setup: git init -q
  says: [local/more.yaml]

- name: a saved patch and code that only reads maps do not
  build: *allows
  build_after: |
    _UNMAPPED_BUT_VALID_ITEM_KEYS = {"comment"}
  files:
    migration.patch: "-    resourcemap:\n-      - {value: 5, location: [all]}\n"
    tools/sum.py: 'for entry in item.get("resourcemap", []):\n    print(entry["location"])'

- name: the usual key needs the builder too if the schema has only another field
  schema: |
    @0xd1c3f2a47b9e8605;
    struct Value { name @0 :Text; value @1 :Float64; }
    struct Host { name @0 :Text; capacities @1 :List(Value); }
    struct ClusterConfig { hosts @0 :List(Host); }
  exit: stop
  says: [capacities, --verify]

- name: a group of clients raises the question even with a server in it
  resources: *default
  hosts: |
    hosts:
      - name: node01
        groups: [clients]
        resources:
          slots: 8
      - name: node02
        groups: [clients]
  exit: 1
  says: [node02, the group clients]

- name: with no known server, only what all hosts share is usual
  resources: *default
  hosts: |
    hosts:
      - {name: node01, duty: crunching}
      - {name: door1, duty: gateway}
  args: --style mapping
  exit: 1
  says: ["duty: gateway"]

- name: a host's numbered nodes are not its members
  hosts: |
    hosts:
      - name: node01
        nodes: [0]
      - name: node03
        nodes: [0, 1]
  args: --style mapping
  gains: {node01: {gpus: 4}, node03: {gpus: 2}}
