# How a value is spelled in hosts.yaml, and which values cannot fold.
- name: each value is written as its type
  resources: |
    resources:
      - name: gpus
        type: Numeric
        resourcemap:
          - {value: "4", location: [node01]}
      - name: cuda
        type: String
        resourcemap:
          - {value: 12.10, location: [node01]}
      - name: ib
        type: Boolean
        resourcemap:
          - {value: no, location: [node01]}
  gains: {node01: {gpus: 4, cuda: "12.10", ib: false}}
  hosts_has: ['ib: false$']

- name: numbers are quoted where the hosts quote theirs
  hosts: "hosts:\n  - name: node01\n    resources:\n      slots: \"8\"\n  - name: node03\n"
  gains: {node01: {gpus: "4"}, node03: {gpus: "2"}}

- name: a number that loaders read differently blocks
  resources: "resources:\n  - name: gpus\n    type: Numeric\n    resourcemap:\n      - {value: 010, location: [node01]}\n"
  exit: 1
  says: ["010"]

- name: a time is text in a flow mapping
  hosts: "hosts:\n  - name: node01\n    resources: {slots: 8}\n"
  resources: "resources:\n  - name: window\n    type: String\n    resourcemap:\n      - value: 12:00:00\n        location: [node01]\n"
  gains: {node01: {window: "12:00:00"}}
  rewrites: 1

- name: 010 equals only itself
  hosts: "hosts:\n  - {name: node01, resources: {a: 10}}\n"
  resources: "resources:\n  - name: a\n    resourcemap:\n      - {value: 010, location: [node01]}\n"
  exit: 1
  says: [conflict]

- name: a list is a bad value
  resources: "resources:\n  - name: a\n    resourcemap:\n      - {value: [1, 2], location: [node01]}\n"
  exit: 1
  says: [a list]

- name: 010 does not equal the same digits in quotes
  hosts: "hosts:\n  - {name: node01, resources: {a: 010}}\n"
  resources: "resources:\n  - name: a\n    resourcemap:\n      - {value: '010', location: [node01]}\n"
  exit: 1
  says: [conflict]

- name: Booleans are spelled as the hosts spell theirs
  args: --server all
  hosts: "hosts:\n  - name: node03\n    resources:\n      ssd: 'No'\n      slots: 8\n"
  resources: |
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
  gains: {node03: {gpus: 2, cuda: "12.10", ib: "Yes"}}

- name: a value behind a tag
  resources: "- name: gpus\n  resourcemap:\n    - {value: !env GPUS, location: [node01]}\n"
  exit: 1
  says: ["!env"]

- name: a dash is no value of a String resource, but a dash in quotes is
  resources: |
    - {name: a, type: String, resourcemap: [{location: node01, value: -, }]}
    - {name: b, type: String, resourcemap: [{value: "-", location: node01}]}
  gains: {node01: {b: "-"}}
  stays: [a]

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

- name: a size folds where hosts write theirs with a unit
  hosts: &sizes "hosts:\n  - name: node01\n    resources:\n      shm: 64G\n"
  resources: &two_terabytes |
    resources:
      - {name: shm, type: Numeric}
      - {name: label, type: String}
      - name: scratch
        type: Numeric
        resourcemap:
          - {value: 2T, location: [node01]}
  gains: {node01: {scratch: 2T}}

- name: a size blocks where hosts write plain numbers
  hosts: "hosts:\n  - name: node01\n    resources:\n      shm: 64\n"
  resources: *two_terabytes
  exit: 1
  says: [2T, No host has a value with a unit]

- name: text that looks like a size is no evidence of units
  hosts: "hosts:\n  - name: node01\n    resources: {shm: 64, label: 10G}\n"
  resources: *two_terabytes
  exit: 1
  says: [2T]

- name: a decimal unit blocks where hosts use binary ones
  hosts: "hosts:\n  - name: node01\n    resources:\n      shm: 64Gi\n"
  resources: *two_terabytes
  exit: 1
  says: [no host uses T, 64Gi]

- name: a size is spaced and quoted as the hosts' are
  hosts: "hosts:\n  - name: node01\n    resources:\n      shm: '64 GB'\n"
  resources: *two_terabytes
  gains: {node01: {scratch: 2 TB}}
  hosts_has: ["scratch: '2 TB'"]

- name: a size in a string of tokens
  hosts: "hosts:\n  - name: node01\n    resources: shm=64G,ssd\n"
  resources: &gigabytes |
    resources:
      - {name: shm, type: Numeric}
      - name: scratch
        type: Numeric
        resourcemap:
          - {value: 900 GB, location: [node01]}
  hosts_after: "hosts: [{name: node01, resources: 'shm=64G,ssd,scratch=900G'}]"
  rewrites: 1

- name: a size equals a live one that lacks only the B
  hosts: "hosts:\n  - name: node01\n    resources:\n      scratch: 900G\n"
  resources: *gigabytes

- name: a size is not converted to compare it with a live one
  hosts: "hosts:\n  - name: node01\n    resources:\n      scratch: 2048G\n"
  resources: *two_terabytes
  exit: 1
  says: [conflict, 2T, 2048G]

- name: a rare prefix blocks unless a host uses it
  hosts: *sizes
  resources: |
    resources:
      - {name: shm, type: Numeric}
      - {name: archive, type: Numeric, resourcemap: [{value: 2P, location: [node01]}]}
  exit: 1
  says: [no host uses P]

- name: text that needs quotes gets the file's mark
  hosts: "hosts:\n  - name: node01\n    resources:\n      os: '9.4'\n"
  resources: &texts |
    resources:
      - {name: os, type: String}
      - {name: cuda, type: String, resourcemap: [{value: 12.10, location: [node01]}]}
      - {name: gpu, type: String, resourcemap: [{value: a100, location: [node01]}]}
      - {name: room, type: String, resourcemap: [{value: "east", location: [node01]}]}
  gains: &text_gains {node01: {cuda: "12.10", gpu: a100, room: east}}
  hosts_has: ["cuda: '12.10'\n +gpu: a100\n +room: 'east'"]

- name: all text is quoted where the hosts quote all of theirs
  hosts: "hosts:\n  - name: node01\n    resources:\n      os: 'rhel'\n"
  resources: *texts
  gains: *text_gains
  hosts_has: ["cuda: '12.10'\n +gpu: 'a100'\n +room: 'east'"]

- name: text is plain where the hosts' is
  hosts: "hosts:\n  - name: node01\n    resources:\n      os: rhel\n"
  resources: *texts
  gains: *text_gains
  hosts_has: ["cuda: \"12.10\"\n +gpu: a100\n +room: east"]

- name: with no text value on a host, the rest of the file shows the mark
  hosts: "# It's \"east\".\nversion: '3'\nhosts:\n  - name: node01\n    resources:\n      slots: 8\n"
  resources: *texts
  gains: *text_gains
  hosts_has: ["cuda: '12.10'"]

- name: new keys are quoted where the file quotes its keys
  hosts: "hosts:\n  - 'name': 'node01'\n    'resources':\n      'slots': 8\n  - 'name': 'node03'\n"
  hosts_has: ["'resources':\n +'gpus': 2"]

- name: a new record quotes its name as the others do
  hosts: "hosts:\n  - name: node01\n    resources:\n      - {name: 'slots', value: 8}\n  - name: node03\n"
  hosts_has: ["\\{name: 'gpus', value: 4\\}"]

- name: a token that needs quotes gets the file's mark
  hosts: "hosts:\n  - name: node01\n    os: '9.4'\n    resources: [slots=8]\n"
  resources: "resources:\n  - {name: slots, type: Numeric}\n  - {name: ids, type: String, resourcemap: [{value: \"0:1\", location: [node01]}]}\n"
  gains: {node01: {ids: "0:1"}}
  rewrites: 1
  hosts_has: ["'ids=0:1'"]

- name: minutes do not become megabytes
  hosts: "hosts:\n  - name: node01\n    resources:\n      mem: 64gb\n"
  resources: "resources:\n  - {name: mem, type: Numeric}\n  - name: max_wall\n    type: Numeric\n    resourcemap:\n      - {value: 30m, location: [node01]}\n"
  exit: 1
  says: [no host uses m, 64gb]

- name: the summary shows a size as it is written
  hosts: *sizes
  resources: *gigabytes
  gains: {node01: {scratch: 900G}}
  says: [900G on node01, not 900 GB]

- name: the text null in a token
  hosts: "hosts:\n  - name: node01\n    resources: (slots=8 ssd)\n"
  resources: "resources:\n  - {name: slots, type: Numeric}\n  - name: os\n    type: String\n    resourcemap:\n      - {value: 'null', location: [node01]}\n"
  gains: {node01: {os: "null"}}
  rewrites: 1

- name: a live value with a comma is not equal to its first part
  hosts: &ids "hosts:\n  - name: node01\n    resources: slots=8,gpu_ids=0,1\n"
  resources: "resources:\n  - {name: slots, type: Numeric}\n  - name: gpu_ids\n    type: String\n    resourcemap:\n      - {value: '0', location: [node01]}\n"
  exit: 1
  says: [conflict, "says 0,1"]

- name: a live value with a comma is equal to all of it
  hosts: *ids
  resources: "resources:\n  - {name: slots, type: Numeric}\n  - name: gpu_ids\n    type: String\n    resourcemap:\n      - {value: '0,1', location: [node01]}\n"

- name: a word after a live value is part of it unless it is declared
  hosts: "hosts:\n  - name: node01\n    resources: slots=8,queue=short,long,ssd\n"
  resources: "resources:\n  - {name: ssd, type: Boolean}\n  - name: queue\n    type: String\n    resourcemap:\n      - {value: short, location: [node01]}\n"
  exit: 1
  says: [conflict, "says short,long", not ssd]

- name: a host with two kinds of card does not block another host
  hosts: &cards "hosts:\n  - name: node01\n    gres: 'gpu:a100:2,gpu:t4:2,tmp:100'\n  - name: node02\n    gres: 'gpu:1,tmp:100'\n"
  resources: "resources:\n  - {name: tmp, type: Numeric}\n  - {name: gpu, type: Numeric}\n  - name: scratch\n    type: Numeric\n    resourcemap:\n      - {value: 900, location: ['node01']}\n      - {value: 500, location: [node02]}\n"
  hosts_after: "hosts: [{name: node01, gres: 'gpu:a100:2,gpu:t4:2,tmp:100,scratch:900'}, {name: node02, gres: 'gpu:1,tmp:100,scratch:500'}]"
  rewrites: 2

- name: a host with two kinds of card may have its count already
  hosts: *cards
  resources: "resources:\n  - {name: tmp, type: Numeric}\n  - name: gpu\n    type: Numeric\n    resourcemap:\n      - {value: 4, location: [node01]}\n"
  exit: 1
  says: [doubt, "gpu:a100"]

- name: a map for one kind of card
  hosts: *cards
  resources: "resources:\n  - {name: tmp, type: Numeric}\n  - {name: gpu, type: Numeric}\n  - name: gpu:a100\n    type: Numeric\n    resourcemap:\n      - {value: 2, location: [node01]}\n      - {value: 4, location: [node02]}\n"
  hosts_after: "hosts: [{name: node01, gres: 'gpu:a100:2,gpu:t4:2,tmp:100'}, {name: node02, gres: 'gpu:1,tmp:100,gpu:a100:4'}]"
  rewrites: 1
