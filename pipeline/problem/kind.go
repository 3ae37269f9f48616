package problem

// MergeProject brings in the art of another project.
const MergeProject Action = "merge-project"
