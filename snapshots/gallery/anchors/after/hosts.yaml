big: &big
  model: epyc
  resources: &big-values
    slots: 64

hosts:
  - name: node01
    resources:
      slots: 8
      gpus: 4
  - name: node02
    resources: &standard
      slots: 8
  - name: node03
    <<: *big
    resources:
      <<: *big-values
      gpus: 2
  - name: node04
    resources: *standard
