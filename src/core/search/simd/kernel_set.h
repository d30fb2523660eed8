// Defines KERNELS, given KERNELS_NAME, TILE_QUERIES and what vector.h asks for.
#include "kernel_formula.h"
#include "kernel_hits.h"
#include "kernel_round.h"
#include "kernel_scan.h"
#include "kernel_split.h"
#include "kernel_walk.h"
#include "kernel_warp.h"

const Kernels KERNELS = {.name = KERNELS_NAME,
                         .panel_rows = PANEL_ROWS,
                         .tile_queries = TILE_QUERIES,
                         .multiplies_bytes = VECTOR_BYTES > 16 || HAS_DOT_PRODUCT,
                         .has_dot_product = HAS_DOT_PRODUCT,
                         .scan = scan,
                         .rescore = rescore,
                         .tree = {column_range, partition_points, walk_tree, sort_hits},
                         .cut = cut,
                         .drop = drop,
                         .formula = {FORMULA_BLOCK_ROWS, fill_lanes, run_formula_stage, find_within,
                                     pack_factors, screen_batch},
                         .float_lanes = LANES,
                         .warp_bound = warp_bound,
                         .warp = warp,
                         .round_row = round_row};
