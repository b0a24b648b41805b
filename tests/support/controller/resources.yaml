resources:
  - {name: slots, type: Numeric}
  - {name: mem, type: Numeric}
  - {name: rack, type: String}
  - {name: linux, type: Boolean}
  - {name: accelerated, type: Boolean}
  - name: gpus
    type: Numeric
    resourcemap:
      - {value: 4, location: [cn01]}
      - {value: 2, location: [cn03]}
      - {value: 1, location: [cn04]}
  - name: scratch
    type: Numeric
    resourcemap:
      - {value: 900, location: [cn01]}
      - {value: 900, location: [cn02]}
      - {value: 1.5, location: [cn05]}
  - name: gpu_model
    type: String
    resourcemap:
      - {value: A100, location: [cn01]}
      - {value: L40S, location: [cn03]}
  - name: bigmem
    type: Boolean
    resourcemap:
      - {value: true, location: [cn03]}
  - name: ssd
    type: Boolean
    resourcemap:
      - {value: true, location: [cn02]}
      - {value: true, location: [cn03]}
