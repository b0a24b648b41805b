hosts:
  - name: node01
    features: [ssd]
    numeric_resources:
      slots: 8
    string_resources:
      site: cork
  - name: node03
