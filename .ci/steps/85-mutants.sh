# Every eighth mutant of the policy. All of them would take this run past an hour on two cores,
# so `.ci/all-mutants` runs by name and in the scheduled workflow.
.ci/all-mutants --shard 0/8 --sharding round-robin
