- name: records keep their field names and form
  hosts: |
    hosts:
      - name: node01
        resources:
          - {Resource: slots, Amount: 8, unit: cores}
          - {Resource: ssd}
      - name: node03
  hosts_has: ['^      - \{Resource: gpus, Amount: 2\}$']

- name: each host keeps its own style
  hosts: |
    hosts:
      - {name: node01, resources: [slots=8]}
      - {name: node02, resources: {slots: 8}}
      - {name: node04, resources: {slots: 8}}
      - {name: node03}
  gains: {node01: {gpus: "4"}, node03: {gpus: 2}}
  rewrites: 2

- name: bare names follow the usual list style
  hosts: |
    hosts:
      - name: node01
        resources: [ssd]
      - name: node02
        resources: ['ssd', 'slots=8']
      - name: node03
  gains: {node01: {gpus: "4"}, node03: {gpus: "2"}}
  rewrites: 1
  hosts_has: ["resources: \\['gpus=2'\\]"]

- name: bare names alone show no style
  hosts: &bare |
    hosts:
      - name: node01
        resources: [ssd]
      - name: node03
  exit: 2
  says: [--style tokens, --style pairs]

- name: a mapping cannot take in bare names
  hosts: *bare
  args: --style mapping
  exit: 2
  says: [--style tokens]

- name: bare names and a style from the command line
  hosts: *bare
  args: --style pairs
  rewrites: 1
  says: [--verify]

- name: a string with commas
  hosts: |
    hosts:
      - name: node01
        resources: ssd, slots=8
      - name: node03
  gains: {node01: {gpus: "4"}, node03: {gpus: "2"}}
  rewrites: 1
  hosts_has: ['resources: ssd, slots=8, gpus=4$']

- name: a wrapped string stays wrapped
  hosts: |
    hosts:
      - name: node01
        resources: >-
          (ssd
          slots=8)
      - name: node03
  gains: {node01: {gpus: "4"}, node03: {gpus: "2"}}
  rewrites: 1
  hosts_has: ['^      slots=8 gpus=4\)$']

- name: false has no token
  hosts: "hosts:\n  - {name: node01, resources: [slots=8]}\n"
  resources: "resources:\n  - name: ssd\n    type: Boolean\n    resourcemap:\n      - {value: false, location: [node01]}\n"
  exit: 1
  says: [false has no spelling, "resources.yaml:5"]

- name: padded braces and a wide dash
  hosts: |
    hosts:
        -   name: node01
            resources: { slots: 8 }
        -   node03
  rewrites: 2
  hosts_has: ['\{ slots: 8, gpus: 4 \}', '^    -   name: node03\n        resources: \{ gpus: 2 \}']

- name: indented JSON stays JSON
  args: --server all
  hosts: &json |
    {
        "hosts": [
            {
                "name": "node01",
                "resources": {
                    "slots": 8
                }
            },
            {
                "name": "node03"
            }
        ]
    }
  resources: |
    {
        "resources": [
            {
                "name": "gpus",
                "resourcemap": [
                    {"value": 4, "location": ["node01"]},
                    {"value": 2, "location": ["default"]}
                ]
            }
        ]
    }
  gains: {node01: {gpus: 4}, node03: {gpus: 2}}
  rewrites: 2
  hosts_has: ['"node03",\n {12}"resources": \{\n {16}"gpus": 2\n {12}\}\n']
  resources_has: ['"name": "gpus"\n +\}']

- name: YAML spellings become JSON ones, and comments stay
  hosts: *json
  resources: |
    resources:
      - name: room
        resourcemap:
          - {value: east, location: [node01]}  # moved
      - name: ssd
        type: Boolean
        resourcemap:
          - {value: yes, location: [node01]}
  gains: {node01: {room: east, ssd: true}}
  rewrites: 1
  hosts_has: ['"room": "east",\n +"ssd": true']
  resources_has: ['# About the old entry for east on node01:\n *# moved']

- name: a number that YAML versions read differently blocks in JSON too
  hosts: *json
  resources: "resources:\n  - name: a\n    resourcemap:\n      - {value: 010, location: [node01]}\n"
  exit: 1
  says: [Write 10 or 8]

- name: the key keeps the file's letter case
  hosts: |
    Hosts:
      - HostName: node01
        Resources:
          slots: 8
      - HostName: node03
  key: Resources
  hosts_has: ['Resources:\n +gpus: 2']

- name: values under two keys are a question
  hosts: |
    hosts:
      - {name: node01, extra: {slots: 4}, capacity: {slots: 8}}
      - {name: node03}
  exit: 2
  says: [extra, capacity, --key]

- name: prose is not a place for values
  hosts: |
    hosts:
      - {name: node01, description: had slots=4 once, resources: {mem: 8}}
      - {name: node03}
  rewrites: 2

- name: a pair whose resource is called ID
  hosts: "hosts:\n  - name: node01\n    resources:\n      - slots: 8\n"
  resources: "- name: ID\n  resourcemap:\n    - {value: 2, location: [node01]}\n"
  gains: {node01: {ID: 2}}

- name: records, unindented
  hosts: |
    hosts:
    - name: node01
      resources:
      - name: slots
        value: 8
    - name: node03
  hosts_has: ['^  resources:\n  - name: gpus\n    value: 2$']

- name: pairs
  hosts: |
    hosts:
      - name: node01
        resources:
          - ssd
          - slots: 8
      - name: node03
  hosts_has: ['^      - gpus: 4$']

- name: tokens
  hosts: &tokens |
    hosts:
      - name: node01
        resources: [ssd, slots=8]
      - name: node03
        resources: []
  gains: {node01: {gpus: "4"}, node03: {gpus: "2"}}
  rewrites: 2
  hosts_has: ['\[ssd, slots=8, gpus=4\]']

- name: a true Boolean is a bare token
  hosts: *tokens
  resources: |
    resources:
      - name: bigmem
        type: Boolean
        resourcemap:
          - {value: true, location: [node01]}
  gains: {node01: {bigmem: true}}
  rewrites: 1

- name: one string
  hosts: &string |
    hosts:
      - name: node01
        resources: "(ssd slots=8)"
      - name: node03
  gains: {node01: {gpus: "4"}, node03: {gpus: "2"}}
  rewrites: 1
  hosts_has: ['"\(ssd slots=8 gpus=4\)"']

- name: a value that the style cannot spell blocks
  hosts: *string
  resources: |
    resources:
      - name: room
        type: String
        resourcemap:
          - {value: east hall, location: [node01]}
  exit: 1
  says: [east hall]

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

- name: JSON has nowhere to park
  resources: '[{"name": "seats", "resourcemap": [{"value": 4, "location": ["all"]}]}]'
  args: --park
  exit: 1
  says: [JSON]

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

- name: Grid Engine's word for no values
  hosts: "- {name: node01, resources: 'slots=8,a=1'}\n- {name: node03, resources: NONE}\n"
  hosts_after: "[{name: node01, resources: 'slots=8,a=1,gpus=4'}, {name: node03, resources: gpus=2}]"
  rewrites: 2

- name: a string with commas that ends in a flag
  hosts: "hosts:\n  - name: node01\n    resources: \"slots=8,nvlink\"\n"
  resources: &flags |
    resources:
      - {name: slots, type: Numeric}
      - {name: os, type: String}
      - {name: nvlink, type: Boolean}
      - {name: gpus, type: Numeric, resourcemap: [{value: 4, location: [node01]}]}
  hosts_after: "hosts: [{name: node01, resources: 'slots=8,nvlink,gpus=4'}]"
  rewrites: 1

- name: a lone token with a comma stops where commas separate other hosts' tokens
  hosts: |
    hosts:
      - {name: node01, resources: "os=rhel,fast"}
      - {name: node02, resources: "slots=8,os=rhel"}
  resources: *flags
  exit: 2
  says: ["hosts.yaml:2", starts a new token, not proof-failed]

- name: one token in parentheses takes the separator of the other hosts
  hosts: |
    hosts:
      - {name: node01, resources: "(slots=8)"}
      - {name: node02, resources: "(slots=8,nvlink)"}
  resources: *flags
  hosts_after: |
    hosts:
      - {name: node01, resources: "(slots=8,gpus=4)"}
      - {name: node02, resources: "(slots=8,nvlink)"}
  rewrites: 1

- name: hosts on one line do not give a block host braces
  hosts: |
    hosts:
      - { name: node01, resources: { slots: 8 } }
      - { name: node02, resources: { slots: 8 } }
      - { name: node03 }
      - name: node04
        resources:
          slots: 8
      - name: node05
  resources: |
    resources:
      - {name: slots, type: Numeric}
      - name: gpus
        type: Numeric
        resourcemap: [{value: 4, location: [node03]}, {value: 2, location: [node05]}]
  rewrites: 1
  gains: {node03: {gpus: 4}, node05: {gpus: 2}}
  hosts_has: ['node03, resources: \{ gpus: 4 \} \}', '^      gpus: 2$']

- name: a Boolean token is spelled out if the hosts spell theirs out
  hosts: |
    hosts:
      - {name: node01, resources: "slots=4,exclusive=TRUE"}
      - {name: node03, resources: "slots=4"}
  resources: &true_and_false |
    resources:
      - {name: slots, type: Numeric}
      - {name: exclusive, type: Boolean}
      - name: ssd
        type: Boolean
        resourcemap: [{value: true, location: [node01]}, {value: false, location: [node03]}]
  rewrites: 2
  hosts_after: |
    hosts:
      - {name: node01, resources: "slots=4,exclusive=TRUE,ssd=TRUE"}
      - {name: node03, resources: "slots=4,ssd=FALSE"}

- name: true stays a name alone if the hosts spell out only false
  hosts: |
    hosts:
      - {name: node01, resources: [slots=4, exclusive=no]}
      - {name: node03, resources: [slots=4, bigmem]}
  resources: *true_and_false
  rewrites: 2
  hosts_after: |
    hosts:
      - {name: node01, resources: [slots=4, exclusive=no, ssd]}
      - {name: node03, resources: [slots=4, bigmem, ssd=no]}
