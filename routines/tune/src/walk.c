#include "walk.h"

#include <string.h>

enum {
    MAX_JUMPS = 1 << 17
};

bool mcl_tune_walk_add(tune_walk *walk, const tune_point *point) {
    for (size_t i = 0; i < walk->count; i++)
        if (memcmp(&walk->visits[i].point, point, sizeof *point) == 0)
            return false;
    if (walk->count == TUNE_MAX_VISITS || !mcl_tune_grid_allows(walk->grid, point))
        return false;
    walk->visits[walk->count++] = (tune_visit){.point = *point};
    return true;
}

static bool shift(const tune_grid *grid, tune_point *point, size_t axis, long by) {
    const long to = point->at[axis] + by;
    point->at[axis] = (uint16_t)to;
    return to >= 0 && (size_t)to < grid->axes[axis].count;
}

/* Moves are numbered in rounds, with an up and a down for each axis. Round 0 takes one step. Round
 * 1 trades a step against the next axis, as rows against columns. Round n then takes n steps. */
static bool apply_move(const tune_grid *grid, size_t move, tune_point *point) {
    const size_t axis = move / 2 % grid->axis_count, round = move / 2 / grid->axis_count;
    const long sign = move % 2 ? -1 : 1;
    if (round == 1)
        return axis + 1 < grid->axis_count && shift(grid, point, axis, sign) &&
               shift(grid, point, axis + 1, -sign);
    return shift(grid, point, axis, round ? sign * (long)round : sign);
}

static size_t move_count(const tune_walk *walk) {
    size_t rounds = 2;
    for (size_t a = 0; a < walk->grid->axis_count && walk->cautious_ms == 0; a++)
        rounds = mcl_size_max(rounds, walk->grid->axes[a].count);
    return 2 * walk->grid->axis_count * rounds;
}

static tune_visit *fastest_with_moves(tune_walk *walk, size_t moves) {
    tune_visit *from = NULL;
    for (tune_visit *v = walk->visits; v < walk->visits + walk->count; v++)
        if (v->ms > 0 && v->move < moves && (!from || v->ms < from->ms))
            from = v;
    return from && walk->cautious_ms > 0 && from->ms > walk->cautious_ms ? NULL : from;
}

static bool add_neighbour(tune_walk *walk) {
    const size_t moves = move_count(walk);
    for (tune_visit *from; (from = fastest_with_moves(walk, moves));) {
        while (from->move < moves) {
            tune_point point = from->point;
            if (apply_move(walk->grid, from->move++, &point) && mcl_tune_walk_add(walk, &point))
                return true;
        }
    }
    return false;
}

/* Constraints and rejected variants can cut a part of the grid off. Jumps reach it: they multiply
 * a counter by a large prime, and so come to every point of a small grid once. */
static bool add_jump(tune_walk *walk) {
    const tune_grid *grid = walk->grid;
    uint64_t points = 1;
    for (size_t a = 0; a < grid->axis_count && points < MAX_JUMPS; a++)
        points *= grid->axes[a].count;
    while (walk->jumps < points && walk->jumps < MAX_JUMPS) {
        tune_point point = {{0}};
        uint64_t rest = walk->jumps++ * 70368744177643u;
        for (size_t a = 0; a < grid->axis_count; rest /= grid->axes[a++].count)
            point.at[a] = (uint16_t)(rest % grid->axes[a].count);
        if (mcl_tune_walk_add(walk, &point))
            return true;
    }
    return false;
}

tune_visit *mcl_tune_walk_next(tune_walk *walk) {
    if (walk->handed_out == TUNE_MAX_VISITS)
        return NULL;
    if (walk->handed_out < walk->count || add_neighbour(walk) ||
        (walk->cautious_ms == 0 && add_jump(walk)))
        return &walk->visits[walk->handed_out++];
    return NULL;
}

const tune_visit *mcl_tune_walk_best(const tune_walk *walk) {
    const tune_visit *best = walk->visits;
    for (const tune_visit *v = walk->visits; v < walk->visits + walk->count; v++)
        if (v->ms > 0 && v->ms < best->ms)
            best = v;
    return best;
}
