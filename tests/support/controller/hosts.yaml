hosts:
  - name: cn01
    resources:
      slots: 32
      mem: 256
      rack: r1
      linux: true
  - name: cn02
    resources:
      slots: 32
      mem: 256
      rack: r1
      linux: true
      bigmem: true
  - name: cn03
    resources:
      slots: 64
      rack: r2
      linux: true
  - name: cn04
    resources:
      slots: 64
      gpus: 1
      linux: true
  - name: cn05
