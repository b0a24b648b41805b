# Layouts that an administrator reads at a glance, and those that only seem to be such.
- name: a list of hosts that are each one key
  hosts: |
    hosts:
      - node01:
          resources:
            slots: 8
      - node03:
  hosts_after: "hosts: [{node01: {resources: {slots: 8, gpus: 4}}}, {node03: {resources: {gpus: 2}}}]"

- name: lists of hosts by role
  hosts: |
    hosts:
      compute:
        - name: node01
          resources:
            slots: 8
      login:
        - name: node03
  resources: &everywhere |
    resources:
      - name: slots
      - name: gpus
        type: Numeric
        resourcemap:
          - {value: 4, location: [default]}
  first: [{args: --dry-run, exit: 1, says: ["node03, set apart by the group login"]}]
  args: --per-host gpus
  says: ["though set apart by the group login: node03"]
  hosts_after: |
    hosts:
      compute: [{name: node01, resources: {slots: 8, gpus: 4}}]
      login: [{name: node03, resources: {gpus: 4}}]

- name: a group's members are not its hosts' records
  hosts: |
    inventory:
      - name: node01
        resources:
          slots: 8
      - name: node03
    groups:
      - {name: big, hosts: [node01, node03]}
  hosts_after: |
    inventory: [{name: node01, resources: {slots: 8, gpus: 4}}, {name: node03, resources: {gpus: 2}}]
    groups: [{name: big, hosts: [node01, node03]}]

- name: a host in two groups is edited where its fields are
  hosts: |
    web:
      hosts:
        node01:
        node03:
          address: 10.0.0.3
    db:
      hosts:
        node01:
          resources:
            slots: 8
        node03:
  hosts_after: |
    web: {hosts: {node01: null, node03: {address: 10.0.0.3, resources: {gpus: 2}}}}
    db: {hosts: {node01: {resources: {slots: 8, gpus: 4}}, node03: null}}

- name: and not where that is unclear
  hosts: "web: {hosts: {node01: {resources: {slots: 8}}, node03: {}}}\ndb: {hosts: {node03: {}}}\n"
  exit: 2
  says: [which record to edit, "hosts.yaml:2"]

- name: default does not pass over a second list of hosts
  hosts: |
    hosts:
      - {name: node01, resources: {slots: 8}}
    gpu_hosts:
      - {name: node03}
  resources: *everywhere
  exit: 2
  says: [node03, --ignore-key gpu_hosts]

- name: nor over a file that is included
  hosts: "include: [rack2.yaml]\nhosts:\n  - {name: node01, resources: {slots: 8}}\n"
  resources: *everywhere
  exit: 2
  says: ["hosts.yaml:1"]

- name: clients, however they are marked
  hosts: |
    profiles:
      desk: {submit_only: true}
    racks:
      - name: r1
        hosts:
          - name: node01
            nfs_server: false
            roles: [submit, execute]
            resources:
              slots: 8
          - {name: a, host_role: client}
          - {name: b, isServer: no}
          - {name: c, accepts_jobs: false}
          - {name: d, profile: desk}
          - {name: e}
      - name: office
        server: false
        hosts: [{name: f}]
    groups: {xce_clients: [e]}
  resources: *everywhere
  args: --client xce_clients
  says: ["clients, which no rule reaches: a, b, c, d, e, f"]
  hosts_after: |
    profiles: {desk: {submit_only: true}}
    racks:
      - name: r1
        hosts:
          - {name: node01, nfs_server: false, roles: [submit, execute], resources: {slots: 8, gpus: 4}}
          - {name: a, host_role: client}
          - {name: b, isServer: no}
          - {name: c, accepts_jobs: false}
          - {name: d, profile: desk}
          - {name: e}
      - {name: office, server: false, hosts: [{name: f}]}
    groups: {xce_clients: [e]}

- name: roles that leave it open
  hosts: "- {name: node01, roles: [master, submit], resources: {slots: 8}}\n"
  resources: *everywhere
  exit: 1
  says: ["set apart by roles: master, submit"]

- name: resources in sections by type
  resources: |
    numeric:
      slots:
    string:
      cuda:
        resourcemap:
          - {value: 12.10, location: [node01]}
    dynamic:
      heat:
        resourcemap:
          - {value: 0, location: [node01]}
  gains: {node01: {cuda: "12.10"}}
  stays: [heat]
  rewrites: 1

- name: the only hosts.yaml is in another folder
  paths: {hosts: inventory/hosts.yaml}

- name: a name with a space is one host
  hosts: "hosts:\n  - name: lab pc\n    resources:\n      slots: 8\n"
  resources: "- name: gpus\n  resourcemap:\n    - {value: 4, location: [lab pc]}\n"
  gains: {lab pc: {gpus: 4}}

- name: a name of a host and of a model blocks
  hosts: "hosts:\n  - {name: node01, resources: {slots: 8}}\n  - {name: node03, model: node01}\n"
  exit: 1
  says: [both a host and a group]

- name: groups by a host's field, in a string, and in other groups
  hosts: |
    hosts:
      - name: node01
        groups: [east]
        resources:
          slots: 8
      - name: node02
      - name: node03
    host_groups:
      west: (node[02-03] ~node02)
      both: [east, west]
  resources: &on_both "- name: seats\n  resourcemap:\n    - {value: 4, location: [both]}\n"
  args: --per-host seats
  gains: {node01: {seats: 4}, node03: {seats: 4}}

- name: a group with a member that is no host is not expanded
  hosts: "hosts: [{name: node01, resources: {slots: 8}}]\ngroups: {both: [node01, 'gpu*']}\n"
  resources: *on_both
  args: --per-host seats
  exit: 1
  says: ["gpu*"]

- name: a key for each type
  hosts: |
    hosts:
      - name: node01
        features:
          - ssd
        numericResources:
          slots: 8
        stringResources:
          site: cork
      - name: node03
  resources: &typed |
    resources:
      - {name: ssd, type: Boolean}
      - {name: slots, type: Numeric}
      - {name: site, type: String}
      - name: gpus
        type: Numeric
        resourcemap: [{value: 2, location: [node03]}]
      - name: cuda
        type: String
        resourcemap: [{value: 12.10, location: [node03]}]
      - name: ib
        type: Boolean
        resourcemap: [{value: yes, location: [default]}]
  hosts_after: |
    hosts:
      - {name: node01, features: [ssd, ib], numericResources: {slots: 8}, stringResources: {site: cork}}
      - {name: node03, numericResources: {gpus: 2}, stringResources: {cuda: "12.10"}, features: [ib]}

- name: Booleans are spelled as the hosts spell theirs
  hosts: "hosts:\n  - name: node03\n    resources:\n      ssd: 'No'\n      slots: 8\n"
  resources: *typed
  gains: {node03: {gpus: 2, cuda: "12.10", ib: "Yes"}}

- name: each value is a record under its name
  hosts: "hosts:\n  - name: node01\n    resources:\n      slots: {total: 8}\n  - name: node03\n"
  gains: {node01: {gpus: {total: 4}}, node03: {gpus: {total: 2}}}

- name: a record's type goes with it
  hosts: "- name: node01\n  resources:\n    - {name: slots, type: Numeric, number: 8}\n- name: node03\n"
  hosts_after: |
    - {name: node01, resources: [{name: slots, type: Numeric, number: 8}, {name: gpus, type: Numeric, number: 4}]}
    - {name: node03, resources: [{name: gpus, type: Numeric, number: 2}]}

- name: a field for numbers takes no text
  hosts: "- name: node03\n  resources:\n    - {name: slots, number: 8}\n"
  resources: *typed
  exit: 2
  says: [do not show which fields]

- name: a field that every record has is not made up
  hosts: "- name: node01\n  resources:\n    - {name: slots, value: 8, consumable: true}\n- name: node03\n"
  exit: 2
  says: [do not show which fields]

- name: tokens with a colon
  hosts: "- name: node01\n  gres:\n    - slots:8\n- name: node03\n"
  hosts_after: "[{name: node01, gres: ['slots:8', 'gpus:4']}, {name: node03, gres: ['gpus:2']}]"

- name: a string with semicolons
  hosts: "- name: node01\n  resources: slots=8;mem=2\n- name: node03\n"
  hosts_after: "[{name: node01, resources: slots=8;mem=2;gpus=4}, {name: node03, resources: gpus=2}]"
  rewrites: 1

- name: a word is no string of tokens
  hosts: "- {name: node01, resources: gpu_profile}\n- {name: node03, resources: slots=8 a=1}\n"
  exit: 2
  says: [are not evidently a string of tokens]

- name: values as fields of the host
  hosts: "- name: node01\n  slots: 8\n- name: node03\n"
  args: --key .
  hosts_after: "[{name: node01, slots: 8, gpus: 4}, {name: node03, gpus: 2}]"

- name: a nested key under a profile and under the defaults
  hosts: |
    defaults:
      capacity: {cpus: 1, custom: {slots: 1}}
    big: &big
      capacity: {cpus: 64, custom: {slots: 8}}
    hosts:
      - name: node01
        <<: *big
      - name: node02
        <<: *big
      - name: node03
  hosts_after: |
    defaults: {capacity: {cpus: 1, custom: {slots: 1}}}
    big: &big {capacity: {cpus: 64, custom: {slots: 8}}}
    hosts:
      - {name: node01, capacity: {cpus: 64, custom: {slots: 8, gpus: 4}}}
      - {name: node02, <<: *big}
      - {name: node03, capacity: {cpus: 1, custom: {slots: 1, gpus: 2}}}

- name: an option makes no second key beside the real one
  args: --key extras
  exit: 2
  says: [they hold values under resources]

- name: an empty key may or may not turn the defaults off
  hosts: "defaults: {resources: {slots: 8}}\nhosts: [{name: node01, resources: {}}, {name: node03}]\n"
  exit: 1
  says: [node01 may or may not get the defaults]

- name: a default record may not reach the hosts above it
  hosts: "- {name: node01}\n- {name: DEFAULT, resources: {slots: 8}}\n- {name: node03}\n"
  exit: 1
  says: [node01 may or may not get the defaults]

- name: an equal value in a host's own field is no doubt
  hosts: "- name: node01\n  gpus: 4\n  resources:\n    slots: 8\n- name: node03\n"

- name: an example under a key that is there
  hosts: "hosts:\n  - name: node01\n    resources:\n      # slots: 8\n  - name: node03\n"

- name: examples that disagree show nothing
  hosts: "# resources: [slots=8]\n\n# extra: {slots: 8}\nhosts: [{name: node01}, {name: node03}]\n"
  exit: 2
  says: [nothing shows how]

- name: a template's condition in a map
  resources: |
    - name: gpus
      resourcemap:
        # {% if site == "east" %}
        - {value: 4, location: [node01]}
        # {% endif %}
  exit: 2
  says: ["resources.yaml:3", condition]

- name: a value behind a tag
  resources: "- name: gpus\n  resourcemap:\n    - {value: !env GPUS, location: [node01]}\n"
  exit: 1
  says: ["!env"]

- name: the defaults of resources, and resources in two lists
  resources: |
    defaults:
      value_type: string
    static:
      - name: cuda
        resourcemap:
          - {value: 12.10, location: [node01]}
    sensed:
      - name: heat
        kind: dynamic
        resourcemap:
          - {value: 0, location: [node01]}
  gains: {node01: {cuda: "12.10"}}
  stays: [heat]

- name: a template's map keeps the key
  build: "_UNMAPPED_BUT_VALID_ITEM_KEYS = {'resourcemap'}\n"
  resources: |
    template: &cards
      resourcemap:
        - {value: 4, location: [node01]}
    resources:
      - name: gpus
        <<: *cards
  gains: {node01: {gpus: 4}}
  says: ["the template at src/configs/resources.yaml:2, remove its map"]

- name: JSON has nowhere to park
  resources: '[{"name": "seats", "resourcemap": [{"value": 4, "location": ["all"]}]}]'
  args: --park
  exit: 1
  says: [JSON]

- name: a split keeps LSF's colon
  hosts: "hosts:\n  - name: node[01:08]\n    resources:\n      slots: 8\n"
  hosts_after: |
    hosts:
      - {name: node01, resources: {slots: 8, gpus: 4}}
      - {name: node02, resources: {slots: 8}}
      - {name: node03, resources: {slots: 8, gpus: 2}}
      - {name: "node[04:08]", resources: {slots: 8}}
  rewrites: 1

- name: a rack that is included
  hosts: "racks:\n  - hosts: [{name: node01, resources: {slots: 8}}]\n  - !include r2.yaml\n"
  resources: *everywhere
  exit: 2
  says: ["hosts.yaml:3"]

- name: a resource's name among other data shows no key
  hosts: "- {name: node01, bmc: {ip: 10.0.0.1, slots: 2}}\n- {name: node03}\n"
  exit: 2
  says: ["under bmc, resources"]

- name: nor do reservations
  hosts: "- {name: node01, resources: [ssd], reserved: {slots: 2}}\n- {name: node03}\n"
  exit: 2
  says: [nothing shows how]

- name: clients by their groups
  hosts: |
    hosts:
      - name: node01
        resources:
          slots: 8
      - {name: a}
      - {name: b}
      - {name: c}
      - {name: d, lsf: {server: false}}
    submit_only_hosts: [c]
    hostgroups:
      desks: {server: false, members: [a]}
      laptops: [b]
      clients: [laptops]
  resources: *everywhere
  first: [{args: --dry-run, exit: 1, says: [--client b --client c]}]
  args: --client clients --client c
  gains: {node01: {gpus: 4}}

- name: retired hosts are not evidently servers
  hosts: "nodes: [{name: node01, resources: {slots: 8}}]\nretired_nodes: [{name: old1}]\n"
  resources: *everywhere
  exit: 2
  says: [--ignore-key retired_nodes]

- name: nor are the nodes of something else
  hosts: "racks: [{nodes: [{name: node01, resources: {slots: 8}}]}]\nstorage: {nodes: [{name: nas1, size: 9}]}\n"
  resources: *everywhere
  exit: 1
  says: ["nas1, set apart by the group storage"]

- name: nor a switch or a template
  hosts: "- {name: node01, resources: {slots: 8}}\n- {name: sw1, kind: switch}\n- &b {name: base}\n"
  resources: *everywhere
  exit: 2
  says: [sw1 is not evidently a host, base is not evidently a host]

- name: a host that another inherits from by name
  hosts: "- {name: node01, resources: {slots: 8}}\n- {name: node02, inherits: node01}\n- {name: node03}\n"
  exit: 1
  says: ["node01 may inherit values, or pass them on", "hosts.yaml:2"]

- name: a default on a declared pool is not multiplied
  resources: "- {name: seats, scope: cluster, resourcemap: [{value: 4, location: [default]}]}\n"
  stays: [seats]

- name: a map in a template file or a hidden folder keeps the key
  build: "_UNMAPPED_BUT_VALID_ITEM_KEYS = {'resourcemap'}\n"
  files:
    lab/resources.yaml.j2: &templated "- name: {{ name }}\n  resourcemap:\n    - {value: 1, location: [a]}\n"
    .ci/resources.yaml: *templated
  says: [lab/resources.yaml.j2, .ci/resources.yaml]

- name: a map in a TOML, JSON or included fragment keeps the key
  build: "_UNMAPPED_BUT_VALID_ITEM_KEYS = {'resourcemap'}\n"
  files:
    extra/inline.toml: "[[resources]]\nresourcemap = [{value = 1, location = ['a']}]\n"
    extra/table.toml: "[[resources.resourcemap]]\nvalue = 1\nlocation = ['a']\n"
    extra/gpu.inc: "resourcemap:\n  - {value: 1, location: [a]}\n"
    resources.d/gpu.json: '{"name": "gpus", "resourcemap": [{"value": 1, "location": ["a"]}]}'
  says: [extra/inline.toml, extra/table.toml, extra/gpu.inc, resources.d/gpu.json]

- name: an anchored template among hosts by name is no host
  hosts: |
    hosts:
      .base: &base
        model: epyc
      x-big: &big
        model: xeon
      node01:
        <<: *base
        resources:
          slots: 8
      node03:
        <<: *big
  resources: *everywhere
  hosts_after: |
    hosts:
      .base: {model: epyc}
      x-big: {model: xeon}
      node01: {model: epyc, resources: {slots: 8, gpus: 4}}
      node03: {model: xeon, resources: {gpus: 4}}
