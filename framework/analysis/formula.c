#include "analysis/formula.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_FORMULA = 300 };

typedef struct {
    const Study *study;
    const Configuration *configuration;
    double round;
    const char *next;
    const char *fault; /* the first place that could not be read */
} Parser;

static double read_sum(Parser *parser);

static bool accept(Parser *parser, const char *token) {
    parser->next += strspn(parser->next, " ");
    const bool found = strncmp(parser->next, token, strlen(token)) == 0;
    parser->next += found ? strlen(token) : 0;
    return found;
}

static double fault(Parser *parser, const char *place) {
    parser->fault = parser->fault ? parser->fault : place;
    return NAN;
}

static double read_bracket(Parser *parser) {
    const double value = read_sum(parser);
    return accept(parser, ")") ? value : fault(parser, parser->next);
}

static double key_value(Parser *parser, const char *key, const char *place) {
    const double value = text_number(configuration_value(parser->configuration, key));
    bool known = !isnan(value);
    for (size_t i = 0; !known && i < parser->study->count; i++) {
        known = !isnan(text_number(configuration_value(&parser->study->configurations[i], key)));
    }
    return known ? value : fault(parser, place);
}

static double read_atom(Parser *parser) {
    static const struct {
        const char *opening;
        double (*function)(double);
    } functions[] = {{"sqrt(", sqrt}, {"log(", log}, {"exp(", exp}};
    for (size_t i = 0; i < sizeof functions / sizeof *functions; i++) {
        if (accept(parser, functions[i].opening)) {
            return functions[i].function(read_bracket(parser));
        }
    }
    if (accept(parser, "(")) {
        return read_bracket(parser);
    }
    const char *start = parser->next, *end = start;
    const bool numeric = isdigit((unsigned char)*start) || *start == '.';
    while (isalnum((unsigned char)*end) || *end == '.' || *end == '_' ||
           (numeric && (*end == '-' || *end == '+') && tolower((unsigned char)end[-1]) == 'e')) {
        end++;
    }
    char word[LONGEST_FORMULA + 1];
    snprintf(word, sizeof word, "%.*s", (int)(end - start), start);
    parser->next = end;
    if (numeric) {
        return isnan(text_number(word)) ? fault(parser, start) : text_number(word);
    }
    return strcmp(word, "t") == 0
               ? parser->round
               : key_value(parser, strcmp(word, "T") == 0 ? "rounds" : word, start);
}

static double read_power(Parser *parser) {
    if (accept(parser, "-")) {
        return -read_power(parser);
    }
    const double base = read_atom(parser);
    return accept(parser, "^") || accept(parser, "**") ? pow(base, read_power(parser)) : base;
}

static double read_product(Parser *parser) {
    double value = read_power(parser);
    for (bool times; (times = accept(parser, "*")) || accept(parser, "/");) {
        value = times ? value * read_power(parser) : value / read_power(parser);
    }
    return value;
}

static double read_sum(Parser *parser) {
    double value = read_product(parser);
    for (bool plus; (plus = accept(parser, "+")) || accept(parser, "-");) {
        value += (plus ? 1 : -1) * read_product(parser);
    }
    return value;
}

AdabcoStatus formula_evaluate(AdabcoContext *context, const Study *study,
                              const Configuration *configuration, const char *formula, double round,
                              double *value) {
    if (strlen(formula) > LONGEST_FORMULA) {
        return adabco_reject(context, "--reference: a formula has at most %d characters",
                             LONGEST_FORMULA);
    }
    Parser parser = {study, configuration, round, formula, NULL};
    *value = read_sum(&parser);
    if (!parser.fault && !*parser.next) {
        return ADABCO_OK;
    }
    const char *place = parser.fault ? parser.fault : parser.next;
    return adabco_reject(
        context,
        "--reference: cannot read %s'%s'; a formula has numbers, + - * / ^, sqrt, log, exp, t, T, "
        "n and numeric keys, as in 0.02*loss.noise*n*sqrt(T)",
        *place ? "" : "the end of ", *place ? place : formula);
}
