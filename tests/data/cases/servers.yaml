# Which hosts run jobs, and so get a value from `default`, `all` or `others`.
- name: a host that lacks the group of the others
  resources: &default "resources:\n  - {name: slots, type: Numeric}\n  - name: scratch\n    type: Numeric\n    resourcemap:\n      - {value: 500, location: [default]}\n"
  hosts: &partition |
    hosts:
      - name: head
      - name: w1
        resources:
          slots: 8
      - name: w2
    partitions:
      - name: main
        nodes: [w1, w2]
  exit: 1
  says: [unconfirmed, head, main, --client, --server]

- name: the answer may name the hosts that run no jobs
  resources: *default
  hosts: *partition
  args: --client head --server all
  gains: &workers {"w[1-2]": {scratch: 500}}

- name: the answer may confirm every host
  resources: *default
  hosts: *partition
  args: --server all
  gains: {head: {scratch: 500}, "w[1-2]": {scratch: 500}}

- name: confirming some hosts says nothing of the others
  resources: *default
  hosts: *partition
  args: --server w1
  exit: 1
  says: [head]

- name: a client stays one under --server all
  resources: *default
  hosts: *partition
  args: --server all --client head
  gains: *workers

- name: --per-host does not say which hosts run jobs
  resources: *default
  hosts: *partition
  args: --per-host scratch
  exit: 1
  says: [head, --server]

- name: the answer multiplies no pool
  resources: *default
  hosts: *partition
  files:
    west/hosts.yaml: "hosts:\n  - {name: b1, resources: {slots: 8}}\n  - {name: b2}\n"
    west/resources.yaml: "resources:\n  - name: scratch\n    type: Numeric\n    resourcemap:\n      - {value: 10, location: [b1, b2]}\n"
  args: --server all --client head
  gains: *workers

- name: the help offers no list of hosts to paste
  resources: *default
  hosts: "hosts:\n  - name: head\n  - name: w1\n  - name: w2\npartitions:\n  - name: main\n    nodes: [w1, w2]\n"
  args: --style mapping
  exit: 1
  says: [head, "not --client 'w", not --client w, not --client head]

- name: having values does not make a server
  resources: *default
  hosts: |
    hosts:
      - {name: master1, max_jobs: 0, resources: {slots: 1}}
      - {name: w1, max_jobs: 64, resources: {slots: 8}}
  exit: 1
  says: [master1, "max_jobs: 0"]

- name: a type that is a role
  resources: *default
  hosts: "hosts:\n  - {name: w1, type: compute_node, resources: {slots: 8}}\n  - {name: x1, type: login_node}\n"
  exit: 1
  says: [x1, login_node]

- name: a list elsewhere in the file names a host
  resources: *default
  hosts: "hosts:\n  - {name: w1, resources: {slots: 8}}\n  - {name: x1}\ndecommissioned: [x1]\n"
  exit: stop
  says: [unconfirmed, x1]

- name: every difference is shown, not only the first
  resources: *default
  hosts: |
    hosts:
      - {name: w1, resources: {slots: 8}}
      - {name: w2, owner: chem}
      - {name: x1, owner: chem, role: login}
      - {name: x2, owner: chem, state: retired}
  exit: 1
  says: [chem, login, retired]

- name: no question where every host is marked
  resources: *default
  hosts: |
    hosts:
      - name: w1
        server: true
        owner: chem
        resources:
          slots: 8
      - name: w2
        server: true
        owner: physics
      - name: x1
        server: false
  gains: *workers

- name: a group of clients is read as any other group is
  resources: *default
  hosts: |
    hosts:
      - name: w1
        resources:
          slots: 8
      - name: w2
      - name: x1
    hostgroups:
      desks: {members: [all, ~w1, ~w2], server: false}
  args: --server all
  gains: *workers

- name: a host with a role of its own is not reached unasked
  resources: *default
  hosts: &login |
    hosts:
      - name: node01
        resources:
          slots: 8
      - name: node02
      - name: door1
        role: gateway
  exit: stop
  says: [door1, --client HOSTS --server all]

- name: a host with a role of its own is passed by once it is called a client
  resources: *default
  hosts: *login
  args: --client door1 --server all
  gains: &servers {"node[01-02]": {scratch: 500}}

- name: a host with a role of its own is reached once it is confirmed
  resources: *default
  hosts: *login
  args: --server all
  gains: {"node[01-02]": {scratch: 500}, door1: {scratch: 500}}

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

- name: being named by a map does not make a server
  resources: "- {name: a, resourcemap: [{value: 1, location: node02}, {value: 2, location: default}]}\n"
  hosts: "- {name: node01, resources: {b: 1}}\n- {name: node02, role: viz}\n- {name: node03, role: viz}\n"
  exit: 1
  says: ["node[01-03]", "role: viz node[02-03]"]

- name: a client that is not there is a mistake
  args: --client door9
  exit: 2
  says: [door9]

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
  says: [in group login node03.example.org]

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
  says: ["state: retired node03"]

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
  says: ["in group edge node[02-03]"]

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

- name: a mark makes clients of the members of a group in its group
  args: --server all
  hosts: |
    hosts:
      - name: node01
        resources: {slots: 8}
      - name: node02
      - name: node03
    hostgroups:
      - {name: desks, server: 0, members: [node03, lab]}
      - {name: lab, members: [node02]}
  resources: *everywhere
  gains: {node01: {gpus: 4}}
  rewrites: 1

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
  hosts: "- {name: node01, roles: [master, submit], resources: {slots: 8}}\n- {name: node02, server: true}\n"
  resources: *everywhere2
  exit: 1
  says: [unconfirmed, node01, not node02]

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
  first: [{args: --dry-run, exit: 1, says: [in group clients b, in group submit_only_hosts c]}]
  args: --client clients --client c --server all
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
  first: [{args: --dry-run, exit: 1, says: [in group login node03]}]
  args: --server all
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

- name: a group's mark settles its members
  resources: *default
  hosts: |
    hosts:
      - name: w1
        owner: chem
        resources:
          slots: 8
      - name: w2
      - name: x1
        group: desks
    hostgroups:
      batch: {members: [w1, w2], server: true}
      desks: {server: false}
  gains: *workers

- name: a mark that every host inherits settles none
  resources: *default
  hosts: |
    defaults: {server: true}
    hosts:
      - {name: w1, resources: {slots: 8}}
      - {name: x1, state: retired}
  exit: 1
  says: ["state: retired x1"]

- name: --server does not override a client's mark
  resources: *default
  hosts: |
    hosts:
      - name: w1
        resources:
          slots: 8
      - name: w2
        owner: chem
      - name: x1
        server: false
  args: --server w1,w2,x1
  gains: *workers

- name: no question about a host that gains nothing from the default
  resources: *default
  hosts: |
    hosts:
      - name: w1
        server: true
        resources:
          slots: 8
      - name: head
        max_jobs: 0
        resources:
          scratch: 1
  gains: {w1: {scratch: 500}}

- name: all and others ask as default does
  resources: "- {name: a, resourcemap: [{value: 1, location: all}]}\n- {name: b, resourcemap: [{value: 2, location: others}]}\n"
  hosts: *partition
  args: --per-host a --per-host b
  exit: 1
  says: ["`all` gives 1 to every host", "`others` gives 2 to every host"]

- name: an include is seen wherever it stands in its block
  resources: *default
  hosts: "more: {file: gpu.yaml, optional: true}\nhosts:\n  - {name: w1, resources: {slots: 8}}\n"
  exit: 2
  says: [--ignore-key more]

- name: an include is seen beside hosts that are under a wrapper
  resources: *default
  hosts: "cluster:\n  include: gpu.conf\n  hosts:\n    - {name: w1, resources: {slots: 8}}\n"
  exit: 2
  says: [--ignore-key include]

- name: an include is seen in a rack that has no hosts of its own
  resources: *default
  hosts: |
    racks:
      - {name: r1, hosts: [{name: w1, resources: {slots: 8}}]}
      - {name: r2, from: [r2.yaml], row: b}
  args: --server all
  exit: 2
  says: ["hosts.yaml:3", another file]

- name: a folder of more hosts is an include
  resources: *default
  hosts: "include_dir: hosts.d\nhosts:\n  - {name: w1, resources: {slots: 8}}\n"
  args: --server all
  exit: 2
  says: [another file, --ignore-key]

- name: a file of more hosts is an include, whatever its format
  resources: *default
  hosts: "extra_nodes_file: cloud.csv\nhosts:\n  - {name: w1, resources: {slots: 8}}\n"
  exit: 2
  says: [another file, --ignore-key]

- name: a path to something else is no include
  args: --server all
  resources: *default
  hosts: "log_dir: /var/log/xce\nhosts:\n  - name: w1\n    resources:\n      slots: 8\n"
  gains: {w1: {scratch: 500}}

- name: a group that takes in all asks as all does
  resources: &on_batch "- {name: slots}\n- {name: scratch, resourcemap: [{value: 500, location: batch}]}\n"
  hosts: |
    hosts:
      - {name: w1, resources: {slots: 8}}
      - {name: door, duty: login}
    hostgroups: {everyone: [all], batch: [everyone]}
  args: --per-host scratch
  exit: 1
  says: ["`batch` gives 500", "duty: login door"]

- name: a group of all keeps its exclusions once the hosts are confirmed
  resources: *on_batch
  hosts: |
    hosts:
      - {name: w1, resources: {slots: 8}}
      - {name: door, duty: login}
    hostgroups: {batch: [all, ~door]}
  args: --per-host scratch --server all
  gains: {w1: {scratch: 500}}
  rewrites: 1

- name: a server mark that every host merges singles out none
  resources: *default
  hosts: |
    x-base: &base {server: true}
    hosts:
      - {<<: *base, name: w1, resources: {slots: 8}}
      - {<<: *base, name: door, duty: login}
  exit: 1
  says: ["duty: login door"]

- name: a server mark in every host's profile singles out none
  resources: *default
  hosts: |
    profiles: {base: {lsf: {server: true}}}
    hosts:
      - {name: w1, profile: base, resources: {slots: 8}}
      - {name: door, profile: base, duty: login}
  exit: 1
  says: ["duty: login door"]

- name: a server mark that each host has of its own counts
  resources: *default
  hosts: |
    hosts:
      - {name: w1, server: true, resources: {slots: 8}}
      - {name: w2, server: true, owner: chem}
  gains: *workers
  rewrites: 2

- name: the type server is a sort of machine where no type is client
  resources: *default
  hosts: |
    hosts:
      - {name: w1, type: server, role: compute, resources: {slots: 8}}
      - {name: door, type: server, role: login}
  exit: 1
  says: [unconfirmed, door, not w1]

- name: the type server is a mark where another type is client
  resources: *default
  hosts: |
    hosts:
      - {name: w1, type: server, resources: {slots: 8}}
      - {name: w2, type: server, owner: chem}
      - {name: desk, type: client}
  gains: *workers
  rewrites: 2

- name: a server's role inside a longer one is no mark
  resources: *default
  hosts: |
    hosts:
      - {name: w1, role: compute, resources: {slots: 8}}
      - {name: w2, role: former compute node}
  exit: 1
  says: [unconfirmed, w2, not w1]

- name: a server's role may be followed by node, or stand among other roles
  resources: *default
  hosts: |
    hosts:
      - {name: w1, role: compute node, resources: {slots: 8}}
      - {name: w2, role: "master, exec"}
  gains: *workers
  rewrites: 2

- name: hosts that differ only in name are asked about too
  resources: *default
  hosts: "hosts:\n  - {name: master01, desc: controller}\n  - {name: w1, resources: {slots: 8}}\n  - {name: w2}\n"
  exit: 1
  says: [unconfirmed, master01, "w[1-2]", --server]

- name: a host that is like a confirmed one is not confirmed by that
  resources: *default
  hosts: "hosts:\n  - {name: login01}\n  - {name: w1, resources: {slots: 8}}\n  - {name: w2}\n"
  args: --server w1,w2
  exit: 1
  says: [login01]

- name: naming the clients does not confirm the rest
  resources: *default
  hosts: *partition
  args: --client head
  exit: 1
  says: [unconfirmed, "w[1-2]"]
