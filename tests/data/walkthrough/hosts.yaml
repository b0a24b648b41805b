hosts:
  - name: login01
    model: xeon
    server: false

  - name: cn01
    model: xeon
    resources:
      slots: 32

  - name: cn02
    model: xeon
    resources:
      slots: 32

  - name: gpu01
    model: epyc
    resources:
      slots: 64

  - name: gpu02
    model: epyc
    resources:
      slots: 64

  - name: gpu03
    model: epyc
    resources:
      slots: 64
      gpus: 3  # one card failed
