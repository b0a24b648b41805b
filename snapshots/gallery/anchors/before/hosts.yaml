big: &big
  model: epyc
  resources: &big-values
    slots: 64

hosts:
  - name: node01
    resources: &standard
      slots: 8
  - name: node02
    resources: *standard
  - name: node03
    <<: *big
  - name: node04
    resources: *standard
