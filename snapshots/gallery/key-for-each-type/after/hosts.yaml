hosts:
  - name: node01
    features: [ssd, ib]
    numeric_resources:
      slots: 8
      gpus: 4
    string_resources:
      site: cork
      cuda: "12.10"
  - name: node03
    numeric_resources:
      gpus: 2
