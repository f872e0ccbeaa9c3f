# docs/operations.md says what to do about each.
groups:
  - name: tickstone
    rules:
      - alert: ServiceMissing
        expr: >-
          absent(up{service="tick"} == 1) or absent(up{service="world"} == 1) or absent(up{service="store"} == 1)
          or absent(up{service="duel"} == 1) or absent(up{service="gateway"} == 1)
        for: 30s
        labels: {severity: page}
        annotations: {summary: One of the five services does not answer}
      - alert: ServiceNotReady
        expr: tickstone_ready == 0
        for: 1m
        labels: {severity: page}
        annotations: {summary: "{{ $labels.service }} is waiting for something; its /readyz says what"}
      - alert: DatabaseDown
        expr: tickstone_store_database_up == 0
        for: 10s
        labels: {severity: page}
        annotations: {summary: Store cannot reach PostgreSQL; worlds pause after 100 ticks}
      - alert: CommitsStalled
        expr: tickstone_store_commits_stalled == 1
        for: 10s
        labels: {severity: page}
        annotations: {summary: "PostgreSQL answers, but world {{ $labels.world }} cannot commit"}
      - alert: DatabaseReplaced
        expr: delta(tickstone_store_timeline[15m]) > 0
        labels: {severity: warning}
        annotations: {summary: "The database was failed over or restored, and may have lost commits"}
      - alert: BatchRejected
        expr: tickstone_batch_rejected == 1
        labels: {severity: page}
        annotations: {summary: PostgreSQL refuses a tick's changes until an operator acts}
      - alert: WorldPaused
        expr: tickstone_paused == 1
        labels: {severity: page}
        annotations: {summary: A world stands still until its ticks are stored}
      - alert: CommitsBehind
        expr: tickstone_uncommitted_ticks > 10
        for: 15s
        labels: {severity: warning}
        annotations: {summary: "A crash now would undo {{ $value }} ticks"}
      - alert: TicksLate
        expr: increase(tickstone_ticks_late_total[5m]) > 3
        labels: {severity: warning}
        annotations: {summary: A world cannot keep its pace}
      - alert: BusDropping
        expr: increase(tickstone_bus_dropped_total[5m]) > 1000
        labels: {severity: warning}
        annotations: {summary: "{{ $labels.service }} sends more than a peer takes"}
      - alert: DuelOverdue
        expr: increase(tickstone_duels_overdue_total[15m]) > 0
        labels: {severity: warning}
        annotations: {summary: The watchdog cancelled a duel}
      - alert: LlmFailing
        expr: >-
          sum by (provider) (rate(tickstone_llm_questions_total{outcome=~"error|timeout|backing_off"}[10m]))
          > 0.5 * sum by (provider) (rate(tickstone_llm_questions_total[10m]))
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "Most calls to the LLM provider {{ $labels.provider }} fail"}
      - alert: LlmUnusable
        expr: max by (provider) (tickstone_llm_unusable_in_row) >= 5
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "A model of the LLM provider {{ $labels.provider }} gives only unusable answers, which are paid for"}
