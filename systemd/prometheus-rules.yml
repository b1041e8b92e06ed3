# Example alert rules, for daemons that Prometheus scrapes under job="sweepd".
groups:
  - name: sweepd
    rules:
      - alert: SweepdDown
        expr: up{job="sweepd"} == 0
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: "sweepd on {{ $labels.instance }} does not answer, so its jobs are unchecked"
      - alert: SweepdUnhealthy
        expr: sweepd_healthy == 0
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: "sweepd on {{ $labels.instance }} cannot sweep; its /healthz says why"
      - alert: SweepdJobsBroken
        expr: sweepd_items{kind="job", health=~"wont-start|failing|stuck|will-stall|risky"} > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} jobs on {{ $labels.instance }} have the health {{ $labels.health }}"
      - alert: SweepdQueueBroken
        expr: sweepd_items{kind="queue", health=~"failing|stuck"} > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} queue items on {{ $labels.instance }} are {{ $labels.health }}"
      - alert: SweepdIncomplete
        expr: sweepd_report_complete == 0
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: "sweepd on {{ $labels.instance }} cannot check some files"
      - alert: SweepdConfigRejected
        expr: sweepd_config_valid == 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "sweepd on {{ $labels.instance }} rejected its configuration and would not survive a restart"
      - alert: SweepdAlertsUndelivered
        expr: sweepd_alert_channels_failing > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "sweepd on {{ $labels.instance }} cannot deliver its alerts"
