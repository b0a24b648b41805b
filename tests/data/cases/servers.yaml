# Which hosts run jobs, and so get a value from `default`, `all` or `others`.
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
  resources: &everywhere2 |
    resources:
      - name: slots
      - name: gpus
        type: Numeric
        resourcemap:
          - {value: 4, location: [default]}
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
  resources: *everywhere2
  exit: 1
  says: ["set apart by roles: master, submit"]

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
  resources: *everywhere2
  first: [{args: --dry-run, exit: 1, says: [--client b --client c]}]
  args: --client clients --client c
  gains: {node01: {gpus: 4}}

- name: groups of groups
  hosts: |
    all:
      children:
        compute:
          hosts:
            node01:
              resources:
                slots: 8
        login:
          hosts:
            node03:
              address: 10.0.0.3
  resources: |
    resources:
      - name: slots
        type: Numeric
      - name: gpus
        type: Numeric
        resourcemap:
          - {value: 4, location: [default]}
  first: [{args: --dry-run, exit: 1, says: ["node03, set apart by the group login"]}]
  args: --per-host gpus
  hosts_after: |
    all:
      children:
        compute: {hosts: {node01: {resources: {slots: 8, gpus: 4}}}}
        login: {hosts: {node03: {address: 10.0.0.3, resources: {gpus: 4}}}}

- name: a client cannot gain
  hosts: |
    hosts:
      - {name: node01, model: epyc, resources: {slots: 8}}
      - {name: node02, model: epyc}
      - {name: node03}
      - {name: desk01, model: epyc, server: false}
  resources: "resources:\n  - name: a\n    resourcemap:\n      - {value: 1, location: [desk01]}\n"
  exit: 1
  says: [desk01 is a client]

- name: a default that reaches no host blocks
  hosts: "hosts:\n  - {name: node01, resources: {slots: 8}}\n"
  resources: "resources:\n  - name: a\n    resourcemap:\n      - {value: 1, location: [default]}\n      - {value: 2, location: [node01]}\n"
  exit: 1
  says: [reaches no host, "resources.yaml:4"]
