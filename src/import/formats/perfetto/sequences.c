#include "import/formats/perfetto/sequences.h"

enum {
    KERNEL_SYMBOLS = 26,
    DEFAULT_CLOCK = 58,
    DEFAULT_TRACK_EVENT = 11,
    DEFAULT_TRACK = 11,
    DEFAULT_COUNTER_TRACKS = 31,
    DEFAULT_REAL_COUNTER_TRACKS = 45,
};

/* Fields of InternedData. */
static const guint32 interned_fields[TKS_N_INTERNED] = {1, 2, 3, 29};

struct TksSequences {
    GPtrArray *all;
    TksIntMap indexes;
    TksInterner *strings;
    TksIntMap kernel_symbols; /* by a sequence's `symbols` and their id */
    guint32 n_symbol_tables;
};

static void forget_state(TksSequence *sequence)
{
    for (guint i = 0; i < TKS_N_INTERNED; i++)
        tks_int_map_clear(&sequence->interned[i]);
    sequence->clock = 0;
    sequence->track = 0;
    sequence->counter_tracks[0]->len = sequence->counter_tracks[1]->len = 0;
}

static void free_sequence(gpointer data)
{
    TksSequence *sequence = data;

    forget_state(sequence);
    g_array_unref(sequence->counter_tracks[0]);
    g_array_unref(sequence->counter_tracks[1]);
    tks_int_map_clear(&sequence->lanes);
    g_free(sequence);
}

TksSequences *tks_sequences_new(void)
{
    TksSequences *sequences = g_new0(TksSequences, 1);

    sequences->all = g_ptr_array_new_with_free_func(free_sequence);
    sequences->strings = tks_interner_new();
    return sequences;
}

void tks_sequences_free(TksSequences *sequences)
{
    g_ptr_array_unref(sequences->all);
    tks_int_map_clear(&sequences->indexes);
    tks_int_map_clear(&sequences->kernel_symbols);
    tks_interner_free(sequences->strings);
    g_free(sequences);
}

TksSequence *tks_sequences_get(TksSequences *sequences, guint32 id)
{
    guint32 index = tks_int_map_get(&sequences->indexes, id);
    TksSequence *sequence;

    if (index != TKS_NONE)
        return sequences->all->pdata[index];
    sequence = g_new(TksSequence, 1);
    *sequence = (TksSequence){
        .id = id,
        .is_new = TRUE,
        .symbols = sequences->n_symbol_tables++,
        .counter_tracks = {g_array_new(FALSE, FALSE, sizeof(guint64)),
                           g_array_new(FALSE, FALSE, sizeof(guint64))},
        .last = G_MININT64,
    };
    tks_int_map_set(&sequences->indexes, id, sequences->all->len);
    g_ptr_array_add(sequences->all, sequence);
    return sequence;
}

const GPtrArray *tks_sequences_all(const TksSequences *sequences)
{
    return sequences->all;
}

TksInterner *tks_sequences_strings(const TksSequences *sequences)
{
    return sequences->strings;
}

void tks_sequences_clear_state(TksSequences *sequences, TksSequence *sequence)
{
    forget_state(sequence);
    sequence->is_lost = FALSE;
    sequence->symbols = sequences->n_symbol_tables++;
}

static guint64 key_of_symbol(guint32 symbols, guint64 id)
{
    return (guint64)symbols << 32 ^ id;
}

static void add_entry(TksSequences *sequences, TksIntMap *map, guint32 symbols, TksWire entry)
{
    TksText text = tks_text("");
    guint64 id = 0;

    while (tks_wire_next(&entry)) {
        if (entry.number == 1)
            id = entry.value;
        else if (entry.number == 2)
            text = entry.bytes;
    }
    tks_int_map_set(map, key_of_symbol(symbols, id), tks_interner_add(sequences->strings, text));
}

void tks_sequences_intern(TksSequences *sequences, TksSequence *sequence, TksWire wire)
{
    while (tks_wire_next(&wire)) {
        if (wire.number == KERNEL_SYMBOLS)
            add_entry(sequences, &sequences->kernel_symbols, sequence->symbols,
                      tks_wire_enter(&wire));
        for (guint kind = 0; kind < TKS_N_INTERNED; kind++)
            if (wire.number == interned_fields[kind])
                add_entry(sequences, &sequence->interned[kind], 0, tks_wire_enter(&wire));
    }
}

void tks_sequence_set_defaults(TksSequence *sequence, TksWire wire)
{
    sequence->counter_tracks[0]->len = sequence->counter_tracks[1]->len = 0;
    while (tks_wire_next(&wire)) {
        if (wire.number == DEFAULT_CLOCK)
            sequence->clock = (guint32)wire.value;
        for (TksWire event = tks_wire_enter(&wire);
             wire.number == DEFAULT_TRACK_EVENT && tks_wire_next(&event);) {
            if (event.number == DEFAULT_TRACK)
                sequence->track = event.value;
            else if (event.number == DEFAULT_COUNTER_TRACKS ||
                     event.number == DEFAULT_REAL_COUNTER_TRACKS)
                tks_wire_append_numbers(
                    &event, TKS_WIRE_VARINT,
                    sequence->counter_tracks[event.number == DEFAULT_REAL_COUNTER_TRACKS]);
        }
    }
}

TksText tks_sequences_kernel_symbol(const TksSequences *sequences, guint32 symbols, guint64 id)
{
    guint32 string = tks_int_map_get(&sequences->kernel_symbols, key_of_symbol(symbols, id));

    return string == TKS_NONE ? tks_text("") : tks_interner_get(sequences->strings, string);
}
