# What must stop a run, or keep an edit to its own host, in layouts that are seldom seen.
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
  says: [node03 may be among the hosts]

- name: a group may list a host by its short name
  hosts: |
    hosts:
      - name: node01.example.org
        resources: {slots: 8}
      - name: node03.example.org
    hostgroups:
      login: [node03]
  resources: &everywhere |
    resources:
      - name: slots
      - name: gpus
        resourcemap:
          - {value: 4, location: [default]}
  exit: 1
  says: ["node03.example.org, set apart by the group login"]

- name: a group of all hosts is no evidence for any
  hosts: |
    hosts:
      - name: node01
        resources: {slots: 8}
      - name: node03
        state: retired
    hostgroups:
      everyone: {members: [all], resources: {slots: 8}}
  resources: *everywhere
  exit: 1
  says: ["node03, set apart by state: retired"]

- name: two groups of one name whose marks disagree
  hosts: |
    hosts:
      - name: node01
        resources: {slots: 8}
      - name: node02
      - name: node03
    east: {groups: {edge: {members: [node02], server: true}}}
    west: {groups: {edge: {members: [node03], server: false}}}
  resources: *everywhere
  exit: 1
  says: ["set apart by server: true and server: false"]

- name: a record with no mark does not take the groups of its host's other record
  hosts: |
    gpu_nodes:
      - name: node01
        server: true
        groups: [edge]
        resources:
          slots: 8
    cpu_nodes:
      - name: node01
    hostgroups:
      edge: {members: [], server: false}
  resources: *everywhere
  hosts_after: |
    gpu_nodes: [{name: node01, server: true, groups: [edge], resources: {slots: 8, gpus: 4}}]
    cpu_nodes: [{name: node01}]
    hostgroups: {edge: {members: [], server: false}}

- name: groups that hold each other
  hosts: |
    hosts:
      - name: node01
        resources: {slots: 8}
      - name: node03
    hostgroups:
      east: [west, node01]
      west: [east, node03]
  resources: |
    resources:
      - {name: gpus, resourcemap: [{value: 4, location: [east]}]}
      - {name: fpgas, resourcemap: [{value: 1, location: [west]}]}
  args: --per-host gpus --per-host fpgas
  exit: 1
  says: ["these members of west are no host: east"]

- name: a host that stands three times
  hosts: |
    hosts:
      - name: node01
      - name: node01
      - name: node01
  exit: 2
  says: ["hosts.yaml:4:11: error[duplicate]: the host node01 stands twice (first on line 2)"]

- name: a template is no host
  hosts: |
    hosts:
      .base: &base
        model: xeon
      node01:
        <<: *base
        resources:
          slots: 8
  resources: *everywhere
  hosts_after: |
    hosts:
      .base: {model: xeon}
      node01: {model: xeon, resources: {slots: 8, gpus: 4}}

- name: a mark makes clients of its group's own members alone
  hosts: |
    hosts:
      - name: node01
        resources: {slots: 8}
      - name: node03
    hostgroups:
      - {name: desks, server: 0, members: [node03, lab]}
      - {name: lab, members: [node01]}
  resources: *everywhere
  gains: {node01: {gpus: 4}}
  rewrites: 1
  says: ["Taken for clients, which no rule reaches: node03"]

- name: a group with a member that is no host
  hosts: |
    hosts:
      - name: node01
        resources: {slots: 8}
    hostgroups:
      fast: [node01, node07]
  resources: |
    resources:
      - name: slots
      - name: gpus
        resourcemap:
          - {value: 4, location: [fast]}
  args: --per-host gpus
  exit: 1
  says: ["these members of fast are no host: node07"]

- name: a location that only excludes
  resources: |
    resources:
      - name: gpus
        resourcemap:
          - {value: 4, location: [~node01]}
  args: --per-host gpus
  exit: 1
  says: [the location only excludes hosts]

- name: a host that merges fields from another file
  hosts: |
    hosts:
      - name: node01
        resources: {slots: 8}
      - name: node03
        <<: !include base.yaml
  exit: 2
  says: ["hosts.yaml:5:9", merges fields that are not in this file]

- name: a template's condition in a host
  hosts: |
    hosts:
      - name: node01
        resources:
          # {% if big %}
          slots: 8
          # {% endif %}
      - name: node03
  exit: 2
  says: ["hosts.yaml:4:7", a template's condition stands in it]

- name: values as fields of a host that another merges
  hosts: |
    hosts:
      - &first
        name: node01
        slots: 8
      - <<: *first
        name: node02
      - name: node03
  args: --key .
  exit: 2
  says: [node02 merges a host that gains]

- name: an heir of a host that had only the defaults keeps just those
  hosts: |
    defaults:
      resources: {slots: 8}
    hosts:
      - &first
        name: node01
      - <<: *first
        name: node02
      - name: node03
  hosts_after: |
    defaults: {resources: {slots: 8}}
    hosts:
      - {name: node01, resources: {slots: 8, gpus: 4}}
      - {name: node02, resources: {slots: 8}}
      - {name: node03, resources: {slots: 8, gpus: 2}}

- name: a range of bare names is split around the host that gains
  hosts: |
    hosts:
      - name: other
        resources: {slots: 8}
      - node[01-04]
  rewrites: 1
  hosts_after: |
    hosts:
      - {name: other, resources: {slots: 8}}
      - {name: node01, resources: {gpus: 4}}
      - node02
      - {name: node03, resources: {gpus: 2}}
      - node04

- name: a range with no fields is split in a mapping by name
  hosts: |
    hosts:
      other:
        resources: {slots: 8}
      node[01-04]:
  rewrites: 1
  hosts_after: |
    hosts:
      other: {resources: {slots: 8}}
      node01: {resources: {gpus: 4}}
      node02:
      node03: {resources: {gpus: 2}}
      node04:

- name: a number that JSON cannot spell
  hosts: |
    {"hosts": [{"name": "node01", "resources": {"slots": 8}}]}
  resources: |
    resources:
      - name: slots
      - name: gpus
        type: Numeric
        resourcemap:
          - {value: .inf, location: [node01]}
  exit: 1
  says: [has no spelling in JSON]

- name: a snapshot of values that stand under two keys
  hosts: |
    hosts:
      - name: node01
        consumables: {slots: 8}
      - name: node03
        attributes: {slots: 8}
  resources: |
    resources:
      - {name: slots, type: Numeric}
  args: --snapshot values.txt
  exit: 2
  says: [hosts hold values under several keys]

- name: a file of more hosts under any key
  hosts: &sourced |
    sources: [more.yaml]
    hosts:
      - name: node01
        resources:
          slots: 8
  resources: *everywhere
  exit: 2
  says: [hosts that cannot be seen from here, --ignore-key sources]

- name: which can be said to bring none
  hosts: *sourced
  resources: *everywhere
  args: --ignore-key sources
  gains: {node01: {gpus: 4}}

- name: a host that names a file under any key
  hosts: |
    hosts:
      - name: node01
        resources: {slots: 8}
      - name: node03
        load: gpu.yml
  exit: 1
  says: [node03 may inherit values]

- name: values that name a file under any key
  hosts: |
    hosts:
      - name: node01
        resources: {slots: 8, load: gpu.yaml}
      - name: node03
  exit: 2
  says: [stand behind a reference]
