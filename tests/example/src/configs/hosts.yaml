# The hosts of the cluster.
hosts:
  - name: login01
    model: xeon

  - name: login02
    model: xeon

  # Rack 4
  - name: gpu01
    model: epyc
    resources:
      slots: 64
      ssd: true

  - name: gpu02
    model: epyc
    resources:
      slots: 64  # 128 with SMT

  - name: desk01
    server: false  # submits jobs, runs none
