# One in 32 mutants of the policy. All of them would take this run past an hour on two cores,
# so `.ci/all-mutants` runs by name and in the scheduled workflow.
.ci/all-mutants --shard 0/32 --sharding round-robin
