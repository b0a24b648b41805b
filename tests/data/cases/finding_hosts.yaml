# Where the hosts are, which records are not hosts, and signs of hosts in other files.
- name: hosts and resources as mappings, with an empty host
  hosts: |
    hosts:
        node01:
            resources:
                slots: 8
        node03:
  resources: |
    slots:
      type: Numeric
    gpus:
      resourcemap:
        - {value: 4, location: [node01]}
        - {value: 2, location: [node03]}
  gains: {node01: {gpus: 4}, node03: {gpus: 2}}
  rewrites: 1
  hosts_has: ['^ {8}resources:\n {12}gpus: 2$']
  resources_has: ['^gpus: \{\}$']

- name: a bare list with hostname
  hosts: |
    - hostname: node01
      resources: {slots: 8}
    - hostname: node03
  rewrites: 1
  hosts_has: ['\{slots: 8, gpus: 4\}', '^  resources: \{gpus: 2\}$']

- name: both sections under a wrapper
  hosts: |
    cluster:
      name: east
      hosts:
        - name: node01
          resources:
            slots: 8
        - name: node03
  resources: |
    version: 2
    spec:
      items:
        - name: gpus
          type: Numeric
          resourcemap:
            - {value: 4, location: [node01]}
  hosts_after: "cluster: {name: east, hosts: [{name: node01, resources: {slots: 8, gpus: 4}}, {name: node03}]}"

- name: nodes beside settings
  args: --server all
  hosts: |
    cluster:
      name: east
    nodes:
      - name: node01
        resources:
          slots: 8
      - name: node03
  resources: &everywhere |
    resources:
      - name: slots
        type: Numeric
      - name: gpus
        type: Numeric
        resourcemap:
          - {value: 4, location: [default]}
  hosts_after: |
    cluster: {name: east}
    nodes: [{name: node01, resources: {slots: 8, gpus: 4}}, {name: node03, resources: {gpus: 4}}]

- name: hosts in racks
  args: --server all
  hosts: |
    racks:
      - name: r1
        hosts:
          - name: node01
            resources:
              slots: 8
      - name: r2
        hosts:
          - name: node03
  resources: *everywhere
  hosts_after: |
    racks:
      - {name: r1, hosts: [{name: node01, resources: {slots: 8, gpus: 4}}]}
      - {name: r2, hosts: [{name: node03, resources: {gpus: 4}}]}

- name: a block of settings is no host
  hosts: &settings |
    ssh:
      port: 22
    node01:
      model: epyc
      resources:
        slots: 8
    node03:
      model: epyc
  resources: *everywhere
  exit: 2
  says: ["ssh may not be a host: that name is usual for a block of settings", --ignore-key ssh]
  hosts_after: &settings_after |
    ssh: {port: 22}
    node01: {model: epyc, resources: {slots: 8, gpus: 4}}
    node03: {model: epyc, resources: {gpus: 4}}

- name: a block of settings can be ignored
  hosts: *settings
  resources: *everywhere
  args: --ignore-key ssh --server all
  check_args: --ignore-key ssh
  hosts_after: *settings_after

- name: a rack is no host
  args: --server all
  hosts: &unmarked |
    hosts:
      rack1:
        node01:
          resources:
            slots: 8
      rack2:
        node03:
          resources:
            slots: 8
  resources: *everywhere
  hosts_after: &unmarked_after |
    hosts:
      rack1: {node01: {resources: {slots: 8, gpus: 4}}}
      rack2: {node03: {resources: {slots: 8, gpus: 4}}}

- name: the path to the hosts can be given
  hosts: *unmarked
  resources: *everywhere
  args: --hosts-at "hosts.*" --server all
  check_args: --hosts-at "hosts.*"
  hosts_after: *unmarked_after

- name: an included file is no host
  hosts: "hosts:\n  - name: node01\n    resources:\n      slots: 8\n  - !include rack2.yaml\n"
  resources: *everywhere
  exit: stop
  says: ["hosts.yaml:5"]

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
  resources: &everywhere2 |
    resources:
      - name: slots
      - name: gpus
        type: Numeric
        resourcemap:
          - {value: 4, location: [default]}
  first: [{args: --dry-run, exit: 1, says: [in group login node03]}]
  args: --server all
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

- name: a host in two groups with no record to prefer
  hosts: "web: {hosts: {node01: {resources: {slots: 8}}, node03: {}}}\ndb: {hosts: {node03: {}}}\n"
  exit: 2
  says: [which record to edit, "hosts.yaml:2"]

- name: default does not pass over a second list of hosts
  hosts: |
    hosts:
      - {name: node01, resources: {slots: 8}}
    gpu_hosts:
      - {name: node03}
  resources: *everywhere2
  exit: 2
  says: [node03, --ignore-key gpu_hosts]

- name: default does not pass over a file that is included
  hosts: "include: [rack2.yaml]\nhosts:\n  - {name: node01, resources: {slots: 8}}\n"
  resources: *everywhere2
  exit: 2
  says: ["hosts.yaml:1"]

- name: a rack that is included
  hosts: "racks:\n  - hosts: [{name: node01, resources: {slots: 8}}]\n  - !include r2.yaml\n"
  resources: *everywhere2
  exit: 2
  says: ["hosts.yaml:3"]

- name: default stops at a list of retired hosts
  hosts: "nodes: [{name: node01, resources: {slots: 8}}]\nretired_nodes: [{name: old1}]\n"
  resources: *everywhere2
  exit: 2
  says: [--ignore-key retired_nodes]

- name: default asks about the nodes of something else
  hosts: "racks: [{nodes: [{name: node01, resources: {slots: 8}}]}]\nstorage: {nodes: [{name: nas1, size: 9}]}\n"
  resources: *everywhere2
  exit: 1
  says: [in group storage nas1]

- name: default stops at a switch or a template
  hosts: "- {name: node01, resources: {slots: 8}}\n- {name: sw1, kind: switch}\n- &b {name: base}\n"
  resources: *everywhere2
  exit: 2
  says: ["sw1 may not be a host: its kind is switch", base may not be a host]

- name: an anchored template among hosts by name is no host
  args: --server all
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
  resources: *everywhere2
  hosts_after: |
    hosts:
      .base: {model: epyc}
      x-big: {model: xeon}
      node01: {model: epyc, resources: {slots: 8, gpus: 4}}
      node03: {model: xeon, resources: {gpus: 4}}

- name: a collection beside the named hosts may hold more
  hosts: |
    east:
      - name: node01
        resources: {slots: 8}
    west:
      - name: node03
        resources: {slots: 8}
  resources: |
    resources:
      - name: slots
      - name: gpus
        resourcemap:
          - {value: 4, location: [node01]}
          - {value: 2, location: [default]}
  exit: stop
  says: ["may have more hosts: node03"]

- name: a host that appears three times
  hosts: |
    hosts:
      - name: node01
      - name: node01
      - name: node01
  exit: 2
  says: ["hosts.yaml:4:11: error[duplicate]: the host node01 appears twice (first on line 2)"]

- name: a template is no host
  args: --server all
  hosts: |
    hosts:
      .base: &base
        model: xeon
      node01:
        <<: *base
        resources:
          slots: 8
  resources: &everywhere22 |
    resources:
      - name: slots
      - name: gpus
        resourcemap:
          - {value: 4, location: [default]}
  hosts_after: |
    hosts:
      .base: {model: xeon}
      node01: {model: xeon, resources: {slots: 8, gpus: 4}}

- name: a host that merges fields from another file
  hosts: |
    hosts:
      - name: node01
        resources: {slots: 8}
      - name: node03
        <<: !include base.yaml
  exit: 2
  says: ["hosts.yaml:5:9", merges fields that are not in this file]

- name: a file of more hosts under any key
  hosts: &sourced |
    sources: [more.yaml]
    hosts:
      - name: node01
        resources:
          slots: 8
  resources: *everywhere22
  exit: 2
  says: [hosts from another file, --ignore-key sources]

- name: a named file can be said to bring no hosts
  hosts: *sourced
  resources: *everywhere22
  args: --ignore-key sources --server all
  gains: {node01: {gpus: 4}}

- name: an include names the option that clears it
  hosts: |
    include:
      - profile.common
    batch:
      nodes:
        node01:
          resources: {slots: 8}
  resources: "resources:\n  - {name: slots, type: Numeric}\n  - name: scratch\n    type: Numeric\n    resourcemap:\n      - {value: 500, location: [default]}\n"
  exit: stop
  says: [--ignore-key]

- name: a host's numbered nodes are not its members
  hosts: |
    hosts:
      - name: node01
        nodes: [0]
      - name: node03
        nodes: [0, 1]
  args: --style mapping
  gains: {node01: {gpus: 4}, node03: {gpus: 2}}

- name: the hosts are an alias
  hosts: |
    inventory: &all
      - name: node01
        resources:
          slots: 8
      - name: node03
    hosts: *all
  rewrites: 1

- name: hosts that come through a merge key
  hosts: |
    rack: &rack
      node01: {resources: {slots: 8}}
      node02: {}
    hosts:
      <<: *rack
      node03:
  rewrites: 1

- name: default does not reach a rack that lists its machines
  hosts: &machines |
    hosts:
      - name: rack1
        machines: [{name: node01}]
      - name: rack2
        machines: [{name: node03}]
  resources: *everywhere2
  args: --style mapping --server all
  exit: 2
  says: [rack1, rack2, --hosts-at]

- name: the machines of racks can be named as the hosts
  hosts: *machines
  resources: *everywhere2
  args: --style mapping --server all --hosts-at "hosts.*.machines"
  rewrites: 2
  hosts_after: |
    hosts:
      - {name: rack1, machines: [{name: node01, resources: {gpus: 4}}]}
      - {name: rack2, machines: [{name: node03, resources: {gpus: 4}}]}

- name: default does not reach a rack with bare servers or with records under any host key
  hosts: "hosts:\n  rack1: {servers: [node01]}\n  rack2: {gpu_nodes: [{name: node03}]}\n"
  resources: *everywhere2
  args: --style mapping --server all
  exit: 2
  says: [rack1, rack2]

- name: a host that refers to other hosts is no rack
  hosts: "hosts:\n  - {name: node01, host: n1.example.org, peer_hosts: [node01], resources: {slots: 8}}\n"
  resources: *everywhere2
  args: --server all
  gains: {node01: {gpus: 4}}
  rewrites: 1

- name: a partition's members are not the list of hosts
  hosts: "cluster:\n  nodes:\n    small: [node01, node02]\n    big: [node03]\n  partitions:\n    batch:\n      nodes: [node01, node02, node03]\n"
  args: --style mapping
  exit: 2
  says: ["hosts.yaml:7", a group's members, --hosts-at]

- name: nor are they where the file has no other list
  hosts: "partitions:\n  - {name: batch, nodes: [node01, node02, node03]}\n"
  args: --style mapping
  exit: 2
  says: [a group's members]

- name: nor is a list of members under any other key
  hosts: "nodes:\n  small: [node01, node02]\n  big: [node03]\nbatch:\n  nodes: [node01, node03]\n"
  args: --style mapping
  exit: 2
  says: [a group's members]
