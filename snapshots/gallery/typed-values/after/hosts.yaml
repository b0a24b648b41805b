hosts:
  - name: node01
    resources:
      slots: "8"
      ssd: yes
      gpus: "4"
      cuda: "12.10"
      ib: yes
  - name: node03
    resources:
      gpus: "2"
