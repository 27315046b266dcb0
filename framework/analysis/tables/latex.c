/* The summary table for a paper: a tabular that needs no package. */
#include "analysis/labels.h"
#include "analysis/tables/writers.h"
#include "analysis/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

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

static void write_headings(const Table *table, FILE *stream) {
    const Study *study = table->report->study;
    fputs("\\begin{tabular}{", stream);
    for (size_t i = 0; i < study->keys.count + 1 + table->count; i++) {
        fputc(i < study->keys.count ? 'l' : 'r', stream);
    }
    fputs("}\n\\hline\n", stream);
    for (size_t k = 0; k < study->keys.count; k++) {
        fputs("& ", stream);
    }
    for (const Column *column = table->columns; column < table->columns + table->count; column++) {
        fputs("& ", stream);
        write_escaped(column->above, stream);
        fputc(' ', stream);
    }
    fputs("\\\\\n", stream);
    for (size_t k = 0; k < study->keys.count; k++) {
        write_escaped(study_word(study, study->keys.items[k].name), stream);
        fputs(" & ", stream);
    }
    fputs("runs", stream);
    for (const Column *column = table->columns; column < table->columns + table->count; column++) {
        fputs(" & ", stream);
        write_escaped(column->heading, stream);
    }
    fputs(" \\\\\n\\hline\n", stream);
}

static AdabcoStatus write_row(AdabcoContext *context, const Table *table, const char **const *keys,
                              size_t row, FILE *stream) {
    const Study *study = table->report->study;
    for (size_t k = 0; k < study->keys.count; k++) {
        write_escaped(keys[k][row], stream);
        fputs(*keys[k][row] ? "" : "--", stream);
        fputs(entries_find(&study->configurations[row].edges, study->keys.items[k].name)
                  ? "$^\\dagger$ & "
                  : " & ",
              stream);
    }
    const char *runs = runs_cell(context, &table->report->summaries[row]);
    ADABCO_TRY(adabco_allocated(context));
    fputs(runs, stream);
    for (const Column *column = table->columns; column < table->columns + table->count; column++) {
        fputs(" & ", stream);
        write_estimate(column, &column->cells[row], stream);
    }
    fputs(" \\\\\n", stream);
    return ADABCO_OK;
}

static void write_footnote(const Table *table, const char *text, FILE *stream) {
    fprintf(stream, "\\multicolumn{%zu}{l}{\\footnotesize %s} \\\\\n",
            table->report->study->keys.count + 1 + table->count, text);
}

static void write_footnotes(const Table *table, FILE *stream) {
    const Study *study = table->report->study;
    bool edge = false, interval = false;
    for (size_t row = 0; row < study->count; row++) {
        edge |= study->configurations[row].edges.count > 0;
        for (size_t i = 0; i < table->count; i++) {
            interval |= table->columns[i].interval && !isnan(table->columns[i].cells[row].low);
        }
    }
    if (interval) {
        write_footnote(table, "$\\pm$ gives a 95\\% confidence interval.", stream);
    }
    if (study->tuned.count) {
        write_footnote(table, study->held_out ? "Tuned on other runs." : "Tuned on the same runs.",
                       stream);
    }
    if (edge) {
        write_footnote(table, "$^\\dagger$ On the edge of the grid.", stream);
    }
}

AdabcoStatus write_latex_table(AdabcoContext *context, const Table *table, FILE *stream) {
    const Report *report = table->report;
    const Study *study = report->study;
    const char ***keys = adabco_allocate(context, study->keys.count, sizeof *keys);
    ADABCO_TRY(adabco_allocated(context));
    for (size_t k = 0; k < study->keys.count; k++) {
        ADABCO_TRY(key_cells(context, study, study->keys.items[k].name, &keys[k]));
    }
    for (size_t i = 0; i < report->notes.count; i++) {
        const char *note = single_line(context, report->notes.items[i].name);
        ADABCO_TRY(adabco_allocated(context));
        fprintf(stream, "%% %s\n", note);
    }
    write_headings(table, stream);
    for (size_t row = 0; row < study->count; row++) {
        ADABCO_TRY(write_row(context, table, keys, row, stream));
    }
    fputs("\\hline\n", stream);
    write_footnotes(table, stream);
    fputs("\\end{tabular}\n", stream);
    return ADABCO_OK;
}
