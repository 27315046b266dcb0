/* One small table as people save it, and the files that must be refused. */
#include "support/suite.h"

#include <adabco/plugin.h>
#include <stdio.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

static const double TABLE[] = {1.5, -0.25, 1200.75, 3, 2e-3, 8};

static const char *const PLAIN_FORMS[] = {
    "1.5,-0.25\n1200.75,3\n0.002,8\n",
    "1.5,-0.25\n1200.75,3\n2e-3,8",
    "\uFEFF1.5,-0.25\r\n1200.75,3\r\n0.002,8\r\n",
    "a,b\r1.5,-0.25\r1200.75,3\r0.002,8\r",
    "a;b\n1,5;-0,25\n1.200,75;3\n0,002;8\n",
    "sep=;\na;b\n1.5;-0.25\n1200.75;3\n0.002;8\n",
    "a\tb\n1,5\t\u22120,25\n1 200,75\t3\n2,0E-03\t8\n",
    "\"a, first\",\"b\nsecond\"\n\"1.5\",\"-0.25\"\n\"1,200.75\",\"3\"\n\"0.002\",\"8\"\n",
    "a,b\n\"1,5\",\"-0,25\"\n\"1200,75\",3\n\"0,002\",8\n",
    "\n\na,b\n\n1.5,-0.25\n,\n1200.75,3\n  \n0.002,8\n,,\n",
    "Prices for 2024\nExported by hand,\n\na,b\n1.5,-0.25\n1200.75,3\n0.002,8\nSource: us\n",
    "Date,a,b\n2024-01-02,1.5,-0.25\n2024-01-03,1200.75,3\n2024-01-04,0.002,8\n",
    "a;b;Tag\n1,5;-0,25;30.12.2023\n1200,75;3;31.12.2023\n0,002;8;01.01.2024\n",
    "1/2/2024 16:00,1.5,-0.25\n1/3/2024 16:00,1200.75,3\n1/4/2024 16:00,0.002,8\n",
    "date,7203,6758\n20240102,1.5,-0.25\n20240103,1200.75,3\n20240104,0.002,8\n",
    "a,b,Note\n1.5,-0.25,checked\n1200.75,3,\n0.002,8,late\n",
    ",0,1\n0,1.5,-0.25\n1,1200.75,3\n2,0.002,8\n",
    ",a,b,\n,1.5,-0.25,\n,1200.75,3,\n,0.002,8,\n",
    "# a b\n   1.5  -0.25\n1200.75   3\n# a remark\n 0.002   8\n",
    "a , b\n1.5 , -0.25\n+1200.75 , 3\n.002 , 8.\n"};

static const char *const LABELLED_FORMS[] = {
    "1,1.5,-0.25\n-1,1200.75,3\n1,0.002,8\n",
    "y,a,b\n1,1.5,-0.25\n-1,1200.75,3\n1,0.002,8\n",
    "a,b,Label\n1.5,-0.25,1\n1200.75,3,-1\n0.002,8,1\n",
    "# label,a,b\n1,1.5,-0.25\n-1,1200.75,3\n1,0.002,8\n",
    "1,2,label\n1.5,-0.25,1\n1200.75,3,-1\n0.002,8,1\n",
    "date,y,a,b\n2-Jan-24,1,1.5,-0.25\n3-Jan-24,-1,1200.75,3\n4-Jan-24,1,0.002,8\n",
    "+1 1:1.5 2:-0.25\n-1 1:1200.75 2:3\n+1 1:2e-3 2:8\n",
    "# from 0\r\n1 qid:4 0:1.5 1:-0.25 # why\r\n\r\n-1\t0:1200.75\t1:3 \r\n1 0:.002 1:8"};

static const char *const PRICE_FORMS[] = {
    "Price,Close,Close,Volume,Volume\nTicker,A,B,A,B\nDate,,,,\n2024-01-02,1.5,2,7,8\n2024-01-03,3,"
    ",9,9\n",
    "Date,Ticker,Open,Close\n1/2/24,A,1,1.5\n1/3/24,A,2,2.5\n1/3/24,B,3,3.5\n1/2/24,B,4,4.5\n",
    "First\n,a,b\n202401,1.5,-99.99\n202402,2.5,3\n\nSecond\n,a,b\n2024,1.5,2.5\nCopyright 2024\n",
    "A.Close B.Close A.Open\n1 1.5 2.5 3\n2 2.5 3.5 4\n"};

static const struct {
    bool labelled;
    const char *text, *message;
} REFUSALS[] = {
    {false, "", "no rows of numbers"},
    {false, "a,b\n", "no rows of numbers"},
    {false, "a,b\n1,2\n\n3,\n5,6\n", "line 4, data row 2, column 2 (b): the value is missing"},
    {false, "a,b\n1,2\n3,4\n5", "line 4, data row 3, column 2 (b): the value is missing"},
    {false, "NA,2\n3,4\n5,6\n", "line 1, data row 1, column 1: the value is missing"},
    {false, "a,b\nx,2\n3,4\n", "line 2"},
    {false, "x,2\n3,4\n", "line 1"},
    {false, "a,b\n1,2\n3,4\nx,6\n", "'x' is not a number"},
    {false, "a,b\n1,2\n3,4\n5;6\n", "'5;6' is not a number"},
    {false, "1;2\n3,4\n5,6\n7,8\n", "'1;2' is not a number"},
    {false, "a,b\n1,2\n#N/A,4\n5,6\n", "the value is missing"},
    {false, "a,b\n1,2\n3,1e999\n", "'1e999' is not a number"},
    {false, "a,b\n1,2\n3,0x10\n", "'0x10' is not a number"},
    {false, "a,b\n1,2\n3,4,5\n6,7\n", "line 3 has 3 columns, but the header has 2"},
    {false, "a,b\n1,5,2,5\n3,5,4,5\n", "4 columns, but the header has 2"},
    {false, "a,b\n1,2\n\"3,4\n5,6\n", "line 3: a quote is never closed"},
    {false, "a\tb\n1,234\t2\n3\t4\n", "loss.decimal"},
    {false, "a;b\n1.234;2\n3;4\n", "loss.decimal"},
    {false, "a;b\n1,5;2\n3.25;4\n", "decimal mark"},
    {false, "0,1,2\n1.5,2.5,3.5\n", "loss.header"},
    {false, "20240102,1.5\n20240103,2.5\n", "loss.ignore"},
    {false, "n,a\n1,1.5\n2,2.5\n3,1.5\n4,1\n", "loss.ignore"},
    {false, "Date,a\n2024-01-02,1\n2024-01-03,2\nTotal,3\n", "'Total' is not a date"},
    {true, "1\n2\n", "beside the label"},
    {true, "label,label,a\n1,1,2\n0,0,3\n", "loss.label"},
    {true, "1 1:1 3:2\n1 3:1 2:1\n", "line 2, data row 2: '2:1' is out of order"},
    {true, "1 1:1\n1 2:1,5\n", "'2:1,5' is not index:number"},
    {true, "1 1:1\n1,2 2:1\n", "'1,2' is not a number"},
    {true, "1 99999999999999999999999:1\n", "above the limit"}};

static AdabcoStatus parse(AdabcoContext *context, bool labelled, const char *text, size_t length,
                          AdabcoData *data) {
    const AdabcoDataSource source = {
        .file = "table", .labelled = labelled, .two_classes = labelled};
    return adabco_data_parse(context, &source, text, length, data);
}

static void check_form(bool labelled, const char *text) {
    AdabcoContext context = context_open(NULL);
    AdabcoData data;
    bool same = parse(&context, labelled, text, strlen(text), &data) == ADABCO_OK &&
                data.rows == 3 && data.columns == 2 && !data.backwards;
    for (size_t k = 0; same && k < COUNT(TABLE); k++) {
        same = data.values[k] == TABLE[k] &&
               (!labelled || data.labels[k / 2] == (k / 2 == 1 ? -1 : 1));
    }
    if (!same) {
        printf("\nmisread: %s\n%s\n", text, context.error.message);
    }
    CU_ASSERT(same);
    context_close(&context);
}

static void saved_forms_give_the_same_table(void) {
    for (size_t k = 0; k < COUNT(PLAIN_FORMS); k++) {
        check_form(false, PLAIN_FORMS[k]);
    }
    for (size_t k = 0; k < COUNT(LABELLED_FORMS); k++) {
        check_form(true, LABELLED_FORMS[k]);
    }
}

static void damage_and_doubt_are_refused(void) {
    for (size_t k = 0; k < COUNT(REFUSALS); k++) {
        AdabcoContext context = context_open(NULL);
        AdabcoData data;
        const char *text = REFUSALS[k].text;
        const bool refused =
            parse(&context, REFUSALS[k].labelled, text, strlen(text), &data) == ADABCO_BAD_INPUT &&
            strstr(context.error.message, REFUSALS[k].message);
        if (!refused) {
            printf("\nnot refused as expected: %s\n%s\n", text, context.error.message);
        }
        CU_ASSERT(refused);
        context_close(&context);
    }
}

static void newest_first_is_noticed(void) {
    static const char *const texts[] = {"2024-01-03,1.5\n2024-01-02,2.5\n",
                                        "01/02/2024,1.5\n12/29/2023,2.5\n",
                                        "\"Feb 1, 2024\",1.5\n\"Jan 31, 2024\",2.5\n"};
    for (size_t k = 0; k < COUNT(texts); k++) {
        AdabcoContext context = context_open(NULL);
        AdabcoData data;
        REQUIRE_OK(context.error, parse(&context, false, texts[k], strlen(texts[k]), &data));
        CU_ASSERT(data.backwards);
        context_close(&context);
    }
}

static void check_mutant(size_t trial, const char *text, size_t length) {
    const bool prices = trial % 3 == 2, labelled = !prices && trial % 9 > 2;
    const AdabcoDataSource source = {.file = "table",
                                     .labelled = labelled,
                                     .two_classes = labelled,
                                     .prices = prices,
                                     .missing = (int)(trial / 3 % (prices ? 3 : 2)),
                                     .table = trial / 9 % 4 / 3};
    AdabcoContext context = context_open(NULL);
    AdabcoData data;
    if (adabco_data_parse(&context, &source, text, length, &data) == ADABCO_OK) {
        CU_ASSERT(data.rows > 0 && data.columns > 0 && labelled == (data.labels != NULL));
        for (size_t i = 0; i < data.rows; i++) {
            const AdabcoDataRow row = adabco_data_row(&data, i);
            for (size_t k = 0; k < row.count; k++) {
                CU_ASSERT(isfinite(row.values[k]) &&
                          (!row.indices || row.indices[k] < data.columns));
            }
        }
    } else {
        CU_ASSERT(strstr(context.error.message, "table") != NULL);
    }
    context_close(&context);
}

static void mutated_files_are_read_or_refused(void) {
    static const char bytes[] = "0123456789,,;;..\t \n\n\r\"#:-ea\xC2\xA0";
    AdabcoRandom random;
    adabco_random_start(&random, 1, 0, "mutations");
    uint64_t draws = 0;
    for (size_t trial = 0; trial < 40000; trial++) {
        const char *form = trial % 3 == 0   ? PLAIN_FORMS[trial / 3 % COUNT(PLAIN_FORMS)]
                           : trial % 3 == 1 ? LABELLED_FORMS[trial / 3 % COUNT(LABELLED_FORMS)]
                                            : PRICE_FORMS[trial / 3 % COUNT(PRICE_FORMS)];
        char text[256];
        const size_t length = (size_t)snprintf(text, sizeof text, "%s", form);
        for (size_t k = 0; k <= trial % 7; k++) {
            const size_t at = (size_t)(adabco_uniform(&random, draws++) * (double)length);
            text[at] = bytes[(size_t)(adabco_uniform(&random, draws++) * sizeof bytes)];
        }
        check_mutant(trial, text, trial % 5 ? length : trial % length);
    }
}

CU_TestInfo tests[] = {TEST(saved_forms_give_the_same_table), TEST(damage_and_doubt_are_refused),
                       TEST(newest_first_is_noticed), TEST(mutated_files_are_read_or_refused),
                       CU_TEST_INFO_NULL};
