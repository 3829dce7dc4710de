#include "run/program.h"
#include "analysis/estimate.h"
#include "base/files.h"
#include "base/format.h"
#include "run/construct_identity.h"
#include "run/edited_copies.h"
#include "source/codegen/copies.h"
#include "source/codegen/statement_edits.h"
#include "source/dataflow/targets.h"
#include "source/dataflow/traits.h"
#include "source/frontend/directive_summary.h"
#include "source/frontend/frontend.h"

static const char *last_lines(const char *log) {
    enum { MOST_LINES = 30 };
    g_auto(GStrv) lines = g_strsplit(log, "\n", -1);
    guint count = g_strv_length(lines), first = 0;
    while (first + MOST_LINES < count && !strstr(lines[first], "error"))
        first++;
    GString *shown = g_string_new("");
    for (guint i = first; i < MIN(count, first + MOST_LINES); i++)
        g_string_append_printf(shown, "\n%s", lines[i]);
    return keep(g_strchomp(g_string_free(shown, false)));
}

static bool has_fortran(const Project *project) {
    return *process_run(LIST("find", project_file(project, "source", ""), "-iname", "*.f", "-o",
                             "-iname", "*.f[09][0-9]"),
                        project->scratch)
                .output;
}

static void read_flags(Program *program, const char *lines) {
    g_autoptr(GPtrArray) words = split(lines, " \n");
    g_autoptr(GPtrArray) shown = g_ptr_array_new();
    EACH (const char, word, words) {
        program->relaxed |= toolchain_flag_relaxes(word);
        if ((!word_index ||
             g_regex_match_simple("^-(?!fno-crash)([OfDm]|std|-offload)[^/]*$", word, 0, 0)) &&
            !contains(shown, word))
            add(shown, word);
    }
    program->flags = valid_text(join(shown, " "));
}

/* Returns the reader's descriptions, ordered by their sources' paths. */
static GPtrArray *read_descriptions(const Project *project) {
    GPtrArray *descriptions = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) notes = g_dir_open(project_path(project, "notes"), 0, NULL);
    for (const char *name; (name = g_dir_read_name(notes));) {
        g_autofree char *description = NULL;
        if (g_file_get_contents(project_path(project, text("notes/%s", name)), &description, NULL,
                                NULL) &&
            g_str_has_prefix(description, "source\t"))
            add(descriptions, g_steal_pointer(&description));
    }
    g_ptr_array_sort(descriptions, compare_string_pointers);
    return descriptions;
}

static void build_and_read(Program *program) {
    const Project *project = program->project;
    project_copy(project, "source", "original");
    double start = now();
    const char *log = project_build(project, "original", "notes");
    program->build_s = now() - start;
    bool compiled = exists(project_path(project, "notes/flags"));
    if (!compiled && has_fortran(project))
        die("%s is Fortran, and offbench reads only C and C++", project->name);
    if (log)
        die("%s does not build:%s", project->name, last_lines(log));
    if (!compiled)
        die("BUILD compiled nothing with $CC or $CXX, so offbench cannot choose the device or see "
            "the regions. Pass them on, as in BUILD='make CC=$CC CXX=$CXX'");
    read_flags(program, read_file(project_path(project, "notes/flags")));
    g_autoptr(GPtrArray) descriptions = read_descriptions(project);
    EACH (const char, description, descriptions) {
        const char *path =
            text("%.*s", (int)strcspn(description, "\n"), description) + strlen("source\t");
        add(program->sources, path);
        codebase_add_unit(program->codebase, description);
    }
    program->files = codebase_list_files(program->codebase);
    program->targets = find_targets(program->codebase);
    EACH (Target, target, program->targets) {
        const char *refusal = project_get_patch_refusal(project, target->file->name);
        if (refusal)
            target->base = refuse_because(REFUSAL_UNSUPPORTED, "%s", refusal);
    }
}

/* A region whose `if` is false never reaches the runtime, so the source counts its calls. */
static const char *copy_to_profile(const Program *program) {
    g_autoptr(GHashTable) edits = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    EACH (const Target, target, program->targets)
        if (find_clause(get_first_directive(target), CLAUSE_IF) &&
            !get_first_directive(target)->is_embedded)
            add_copies(get_file_edits(edits, target->file), target, (int)target_index, none);
    if (!g_hash_table_size(edits))
        return "original";
    EditedBuild build = {"copies", edits};
    build_edited_copies(program, &build, 1);
    return build.log ? "original" : build.copy;
}

/* Returns the file of a position, which is FILE:LINE; or null. */
static const SourceFile *find_file(const Program *program, const char *position) {
    EACH (const SourceFile, file, program->files)
        if (g_str_has_prefix(position, text("%s:", valid_text(file->name))))
            return file;
    return NULL;
}

/* The runtime names a macro's directive by any line of the macro's invocation. */
static bool is_at_position(const Directive *directive, const char *position) {
    const SourceFile *file = directive->file;
    const char *prefix = text("%s:", valid_text(file->name));
    long line = g_str_has_prefix(position, prefix) && !file->is_renumbered
                    ? strtol(position + strlen(prefix), NULL, 10)
                    : 0;
    return line >= get_directive_line(directive) &&
           line <= file_get_line(file, directive->span.end - 1);
}

const Directive *program_find_directive(const Program *program, const char *position) {
    const SourceFile *file = find_file(program, position);
    if (file)
        EACH (const Directive, directive, file->directives)
            if (is_at_position(directive, position))
                return directive;
    return NULL;
}

static const char *find_directive_text(const Program *program, const char *position) {
    const Directive *directive = program_find_directive(program, position);
    return directive ? valid_text(directive->text) : "";
}

static void add_round(Row *row, const struct ob_site *total) {
    double seconds = total->launches ? total->seconds + total->host_s : total->moving_s;
    estimate_add_sample(row, seconds / (double)total->calls);
}

static Row *row_of(const Program *program, const Site *site, const Target *target) {
    const Testbed *testbed = program->project->testbed;
    const struct ob_site *total = &site->total;
    Row *row = row_new();
    row->program = program->project->name, row->kernel = site->name, row->variant = "original";
    row->size = 1, row->tier = TIER_DIRECTIVE, row->role = ROLE_PLAIN, row->status = STATUS_OK;
    row->directive =
        target ? describe_directives(target) : find_directive_text(program, site->name);
    row->traits =
        target ? find_traits(target, row->directive, !toolchain_has(&testbed->toolchain, "cpu"))
               : NULL;
    row->source_id = target ? compute_source_id(target) : "";
    row->flags = program->flags, row->compiler = testbed->toolchain.compiler;
    row->target = testbed->toolchain.device, row->hardware = row->device = testbed->setup.device;
    row->regions = (double)total->calls, row->process_s = program->profile.wall_s;
    row->bytes_to_device = total->to_device, row->bytes_from_device = total->from_device;
    double longest = 0;
    for (const struct ob_group *group = total->group; group < total->group + total->groups; group++)
        if (group->seconds > longest && group->shape.teams) {
            longest = group->seconds;
            /* In generic mode the other threads wait for a parallel construct. */
            bool alone = group->shape.generic && target &&
                         !(summarize_directives(row->directive)->leaves & LEAF_PARALLEL);
            row->teams = group->shape.teams, row->threads = alone ? 1 : group->shape.threads;
        }
    if (total->host_calls == total->calls) {
        row_fail(row, STATUS_HOST_FALLBACK,
                 text("it ran on the host in %s%s",
                      total->calls > 1 ? text("all %s calls", format_count(row->regions))
                                       : "its one call",
                      total->host_s > 0 ? text(", for %s, because its `if` clause was false",
                                               format_time(total->host_s))
                                        : ""));
    } else if (!(total->launches ? total->seconds > 0 : total->moving_s > 0)) {
        row_fail(row, STATUS_TIMEOUT,
                 text("its first call had not ended after %g s: raise TIMEOUT",
                      testbed_timeout(testbed)));
    } else {
        row->time_s = 0, row->mapped_s = total->launches ? total->moving_s / row->regions : 0;
        row->note = total->host_calls ? text("%s of its calls ran on the host",
                                             format_count((double)total->host_calls))
                                      : "";
        add_round(row, total);
    }
    return row;
}

static Construct *create_construct(const Program *program, const Site *site) {
    const SourceFile *file = find_file(program, site->name);
    const Target *found = NULL;
    int match_count = 0;
    EACH (const Target, target, program->targets)
        if (site->total.launches && is_at_position(get_first_directive(target), site->name))
            found = target, match_count++;
    Construct *construct = NEW(Construct, site, found, row_of(program, site, found));
    if (!row_ok(construct->row))
        construct->fixed = construct->row->note;
    else if (found)
        construct->fixed =
            match_count > 1 ? "its line has several target constructs" : found->base.reason;
    else if (!file)
        construct->fixed = "its file lies outside the program's directory";
    else if (file->is_renumbered)
        construct->fixed = "#line changes the numbers of its file's lines";
    else if (file->unit->parse_error)
        construct->fixed = text("libclang cannot parse its file: %s", file->unit->parse_error);
    else
        construct->fixed = *find_directive_text(program, site->name)
                               ? "no function of its own file holds it"
                               : "offbench finds no directive at that line";
    return construct;
}

static void identify_constructs(const Program *program) {
    g_autoptr(GPtrArray) unreached_targets = copy_array(program->targets);
    EACH (const Construct, construct, program->constructs)
        g_ptr_array_remove(unreached_targets, (void *)construct->target);
    EACH (const Construct, construct, program->constructs) {
        const Site *site = construct->site;
        ConstructIdentity identity =
            construct->target
                ? identify_region(site->name, construct->target, unreached_targets)
                : identify_directive(site->name,
                                     site->total.launches ? CONSTRUCT_REGION : CONSTRUCT_DATA,
                                     program_find_directive(program, site->name));
        construct->row->identity = g_memdup2(&identity, sizeof identity);
    }
}

static void add_totals(Program *program, const Profile *profile) {
    RoundTotals totals = profile_sum_totals(profile);
    add(program->totals, g_memdup2(&totals, sizeof totals));
}

G_NORETURN static void refuse_without_regions(const Program *program) {
    const char *name = program->project->name;
    if (!program->profile.finished)
        die("%s reached no target region in %g s: raise TIMEOUT if it needs longer", name,
            testbed_timeout(program->project->testbed));
    if (program->targets->len)
        die("%s ran none of its target regions, such as the one at %s: check its arguments, and "
            "that RUN starts what BUILD makes",
            name, ((Target *)program->targets->pdata[0])->name);
    die("%s has no target region%s", name,
        has_fortran(program->project)
            ? " in C or C++, and offbench does not read Fortran"
            : ", so there is nothing to measure: put `#pragma omp target` before a loop");
}

Program *program_open(const Project *project) {
    Program *program =
        NEW(Program, project, codebase_create(project_file(project, "original", ""), false),
            g_ptr_array_new());
    build_and_read(program);
    program->profile = profile_take(project, copy_to_profile(program));
    program->constructs = g_ptr_array_new();
    EACH (const Site, site, program->profile.sites)
        add(program->constructs, create_construct(program, site));
    if (!program->constructs->len)
        refuse_without_regions(program);
    identify_constructs(program);
    program->totals = g_ptr_array_new();
    add_totals(program, &program->profile);
    return program;
}

void program_repeat(Program *program) {
    Profile profile = profile_take(
        program->project, exists(project_path(program->project, "copies")) ? "copies" : "original");
    add_totals(program, &profile);
    EACH (const Construct, construct, program->constructs) {
        const Site *site = profile_site(&profile, construct->site->name);
        Row *row = construct->row;
        if (!site || !row_ok(row))
            continue;
        double moving_s =
            site->total.launches ? site->total.moving_s / (double)site->total.calls : 0;
        add_round(row, &site->total);
        row->mapped_s += (moving_s - (row->mapped_s - row->time_s)) / row->rounds;
        row->process_s += (profile.wall_s - row->process_s) / row->rounds;
    }
}
