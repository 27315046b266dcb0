/* The summary table for a paper: a tabular that needs no package. */
#include "analysis/labels.h"
#include "analysis/tables/writers.h"
#include "analysis/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* More seldom fit the text width of the article class. */
enum { MOST_FULL_SIZE_COLUMNS = 5 };

/* Greek letters are not set up as text in pdfLaTeX. These are U+03B1 to U+03C9. */
static const char *const greek[] = {
    "\\alpha",  "\\beta", "\\gamma", "\\delta",    "\\varepsilon", "\\zeta", "\\eta",
    "\\theta",  "\\iota", "\\kappa", "\\lambda",   "\\mu",         "\\nu",   "\\xi",
    "o",        "\\pi",   "\\rho",   "\\varsigma", "\\sigma",      "\\tau",  "\\upsilon",
    "\\varphi", "\\chi",  "\\psi",   "\\omega"};

static const char *greek_letter(const char *text) {
    const unsigned lead = (unsigned char)text[0], next = (unsigned char)text[1];
    const unsigned place = ((lead & 0x1FU) << 6U | (next & 0x3FU)) - 0x3B1U;
    return (lead & 0xE0U) == 0xC0U && next && place < sizeof greek / sizeof *greek ? greek[place]
                                                                                   : NULL;
}

/* The braces keep a leading [ or * from the \\ before it. */
static void write_escaped(const char *text, FILE *stream) {
    static const char *const escapes[128] = {['\\'] = "\\textbackslash{}",
                                             ['^'] = "\\textasciicircum{}",
                                             ['~'] = "\\textasciitilde{}",
                                             ['<'] = "\\textless{}",
                                             ['>'] = "\\textgreater{}",
                                             ['|'] = "\\textbar{}",
                                             ['"'] = "\\texttt{\"}",
                                             ['`'] = "\\textasciigrave{}",
                                             ['['] = "{[}",
                                             ['*'] = "{*}"};
    for (; *text; text++) {
        const unsigned char byte = (unsigned char)*text;
        if (greek_letter(text)) {
            fprintf(stream, "$%s$", greek_letter(text++));
        } else if (byte < 128 && escapes[byte]) {
            fputs(escapes[byte], stream);
        } else {
            const bool ligature = strchr("-',", byte) && text[1] == *text;
            fprintf(stream, "%s%c%s", strchr("#$%&_{}", byte) ? "\\" : "", byte,
                    ligature ? "{}" : "");
        }
    }
}

/* The margin has two significant digits, and the mean as many decimals; alone, it has three. */
static void write_estimate(const Column *column, const Estimate *cell, FILE *stream) {
    if (!isfinite(cell->mean)) {
        fputs("--", stream);
        return;
    }
    const bool percent = column->notation == NOTATION_PERCENT;
    const double mean = cell->mean * (percent ? 100 : 1);
    const double margin = column->interval ? (cell->high - cell->mean) * (percent ? 100 : 1) : NAN;
    const double size = fmax(fabs(mean), margin);
    const int order = size > 0 ? (int)floor(log10(size)) : 0;
    const int power = order >= 7 || order < -4 ? order : 0;
    const int last = margin > 1e-5 * size ? (int)floor(log10(margin)) - 1 : order - 2;
    const int decimals = power > last ? power - last : 0;
    const double unit = pow(10, power);
    const bool bracketed = !isnan(margin) && (power || percent);
    fprintf(stream, "$%s%.*f", bracketed ? "(" : "", decimals, mean / unit);
    if (!isnan(margin)) {
        fprintf(stream, " \\pm %.*f%s", decimals, margin / unit, bracketed ? ")" : "");
    }
    if (power) {
        fprintf(stream, " \\times 10^{%d}", power);
    }
    fputs(percent ? "\\%$" : "$", stream);
}

typedef struct {
    const Table *table;
    const char ***keys; /* the cells of each key */
    const char **runs;
    bool same_runs; /* then their number is a footnote */
    size_t columns;
} Layout;

/* A key such as loss.kind takes both lines, as the results' headings do. */
static AdabcoStatus write_headings(AdabcoContext *context, const Layout *layout, bool above,
                                   FILE *stream) {
    const Table *table = layout->table;
    const Study *study = table->report->study;
    const char *separator = "";
    for (size_t k = 0; k < study->keys.count; k++, separator = " & ") {
        const char *key = study->keys.items[k].name, *word = study_word(study, key);
        const char *dot = strcmp(word, key) == 0 ? strrchr(word, '.') : NULL;
        const char *upper = context_format(context, "%.*s", dot ? (int)(dot - word) : 0, word);
        ADABCO_TRY(adabco_allocated(context));
        fputs(separator, stream);
        write_escaped(above ? upper : dot ? dot + 1 : word, stream);
    }
    if (!layout->same_runs) {
        fprintf(stream, "%s%s", separator, above ? "" : "runs");
        separator = " & ";
    }
    for (size_t i = 0; i < table->count; i++, separator = " & ") {
        fputs(separator, stream);
        write_escaped(above ? table->columns[i].above : table->columns[i].heading, stream);
    }
    fputs(" \\\\\n", stream);
    return ADABCO_OK;
}

static void write_row(const Layout *layout, size_t row, FILE *stream) {
    const Table *table = layout->table;
    const Study *study = table->report->study;
    const char *separator = "";
    for (size_t k = 0; k < study->keys.count; k++, separator = " & ") {
        fputs(separator, stream);
        write_escaped(layout->keys[k][row], stream);
        fputs(*layout->keys[k][row] ? "" : "--", stream);
        if (entries_find(&study->configurations[row].edges, study->keys.items[k].name)) {
            fputs("$^\\dagger$", stream);
        }
    }
    if (!layout->same_runs) {
        fprintf(stream, "%s%s", separator, layout->runs[row]);
        separator = " & ";
    }
    for (size_t i = 0; i < table->count; i++, separator = " & ") {
        fputs(separator, stream);
        write_estimate(&table->columns[i], &table->columns[i].cells[row], stream);
    }
    fputs(" \\\\\n", stream);
}

static void write_footnote(const Layout *layout, const char *lead, const char *text, FILE *stream) {
    fprintf(stream, "\\multicolumn{%zu}{@{}l@{}}{\\footnotesize %s%s} \\\\\n", layout->columns,
            lead, text);
}

static void write_footnotes(const Layout *layout, FILE *stream) {
    const Table *table = layout->table;
    const Study *study = table->report->study;
    bool edge = false, interval = false;
    for (size_t row = 0; row < study->count; row++) {
        edge |= study->configurations[row].edges.count > 0;
        for (size_t i = 0; i < table->count; i++) {
            interval |= table->columns[i].interval && !isnan(table->columns[i].cells[row].low);
        }
    }
    if (layout->same_runs) {
        write_footnote(layout, "Runs in each row: ", layout->runs[0], stream);
    }
    if (interval) {
        write_footnote(layout, "$\\pm$ ", "gives a 95\\% confidence interval.", stream);
    }
    if (study->tuned.count) {
        write_footnote(layout, "Tuned on ", study->held_out ? "other runs." : "the same runs.",
                       stream);
    }
    if (edge) {
        write_footnote(layout, "$^\\dagger$ ", "On the edge of the grid.", stream);
    }
}

static AdabcoStatus lay_out(AdabcoContext *context, const Table *table, Layout *layout) {
    const Study *study = table->report->study;
    *layout = (Layout){.table = table,
                       .keys = adabco_allocate(context, study->keys.count, sizeof *layout->keys),
                       .runs = adabco_allocate(context, study->count, sizeof *layout->runs),
                       .same_runs = table->count > 0};
    ADABCO_TRY(adabco_allocated(context));
    for (size_t k = 0; k < study->keys.count; k++) {
        ADABCO_TRY(key_cells(context, study, study->keys.items[k].name, &layout->keys[k]));
    }
    for (size_t row = 0; row < study->count; row++) {
        layout->runs[row] = runs_cell(context, &table->report->summaries[row]);
        ADABCO_TRY(adabco_allocated(context));
        layout->same_runs &= strcmp(layout->runs[row], layout->runs[0]) == 0;
    }
    layout->columns = study->keys.count + !layout->same_runs + table->count;
    return ADABCO_OK;
}

AdabcoStatus write_latex_table(AdabcoContext *context, const Table *table, FILE *stream) {
    const Report *report = table->report;
    const Study *study = report->study;
    Layout layout;
    ADABCO_TRY(lay_out(context, table, &layout));
    for (size_t i = 0; i < report->notes.count; i++) {
        const char *note = single_line(context, report->notes.items[i].name);
        ADABCO_TRY(adabco_allocated(context));
        fprintf(stream, "%% %s\n", note);
    }
    const bool small = layout.columns > MOST_FULL_SIZE_COLUMNS;
    fputs(small ? "{\\footnotesize\\setlength{\\tabcolsep}{3pt}%\n" : "", stream);
    fputs("\\begin{tabular}{@{}", stream);
    for (size_t i = 0; i < layout.columns; i++) {
        fputc(i < study->keys.count ? 'l' : 'r', stream);
    }
    fputs("@{}}\n\\hline\n", stream);
    ADABCO_TRY(write_headings(context, &layout, true, stream));
    ADABCO_TRY(write_headings(context, &layout, false, stream));
    fputs("\\hline\n", stream);
    for (size_t row = 0; row < study->count; row++) {
        write_row(&layout, row, stream);
    }
    fputs("\\hline\n", stream);
    write_footnotes(&layout, stream);
    fputs(small ? "\\end{tabular}}\n" : "\\end{tabular}\n", stream);
    return ADABCO_OK;
}
