// Values of every kind, from a script and to one.

#include "check.h"

static const char LEVEL[] = "(nodes: [(name: \"gate\", at: (7, 0))])";

static void every_kind_comes_from_a_script(void) {
    Scene scene;
    start_scene(&scene,
                "return behavior { memory = { all = false, none = false }, states = { fill = function(me, p, mem)\n"
                "  mem.none = nil\n"
                "  mem.all = { true, 2.5, 'a\\0b', vec(1, -2), me:nearest('player'), me:node('gate'),\n"
                "    { hp = 9 }, {} }\n"
                "end } }");
    CHECK_OK(lurcher_load_level_text(scene.ai, LEVEL));
    tick(&scene, NULL);
    CHECK(memory_of(scene.ai, ENEMY, "none").kind == LURCHER_VALUE_NIL);
    LurcherValue all = memory_of(scene.ai, ENEMY, "all");
    CHECK(all.kind == LURCHER_VALUE_TABLE && all.length == 8 && all.keys == NULL);

    // What one function has passed out outlasts calls of the others.
    CHECK_OK(lurcher_detach(scene.ai, ENEMY));
    CHECK_OK(lurcher_tick(scene.ai, &scene.frame, NULL, &scene.decisions));
    const LurcherValue *items = all.items;
    CHECK(items[0].kind == LURCHER_VALUE_BOOL && items[0].flag);
    CHECK(items[1].kind == LURCHER_VALUE_NUMBER && items[1].number == 2.5);
    CHECK(items[2].kind == LURCHER_VALUE_TEXT && items[2].length == 3 && memcmp(items[2].text, "a\0b", 4) == 0);
    CHECK(items[3].kind == LURCHER_VALUE_VECTOR);
    CHECK_VECTOR(items[3].vector, 1, -2);
    CHECK(items[4].kind == LURCHER_VALUE_BODY && items[4].body == PLAYER);
    CHECK(items[5].kind == LURCHER_VALUE_NODE);
    CHECK_TEXT(items[5].text, "gate");
    CHECK(items[6].kind == LURCHER_VALUE_TABLE && items[6].length == 1 && items[6].items->number == 9);
    CHECK_TEXT(items[6].keys->text, "hp");
    CHECK(items[7].kind == LURCHER_VALUE_TABLE && items[7].length == 0);
    CHECK_OK(lurcher_destroy(scene.ai));
}

static void every_kind_goes_to_a_script(void) {
    Scene scene;
    start_scene(&scene,
                "return behavior { memory = { all = false, none = false }, states = { read = function(me, p, mem)\n"
                "  local all = mem.all\n"
                "  assert(mem.none == nil and #all == 7)\n"
                "  assert(all[1] == true and all[2] == 2.5 and all[3] == 'l\\u{f6}' and all[4] == vec(1, -2))\n"
                "  assert(all[5]:has_tag('player') and all[6].position.x == 7)\n"
                "  me:push(vec(all[7].hp, 0))\n"
                "end } }");
    CHECK_OK(lurcher_load_level_text(scene.ai, LEVEL));
    LurcherValue key = text_value("hp"), nine = number_value(9);
    LurcherValue items[] = {
        {.kind = LURCHER_VALUE_BOOL, .flag = true},
        number_value(2.5),
        {.kind = LURCHER_VALUE_TEXT, .text = "l\xC3\xB6ve", .length = 3},
        {.kind = LURCHER_VALUE_VECTOR, .vector = {1, -2}},
        {.kind = LURCHER_VALUE_BODY, .body = PLAYER},
        {.kind = LURCHER_VALUE_NODE, .text = "gate"},
        {.kind = LURCHER_VALUE_TABLE, .keys = &key, .items = &nine, .length = 1},
    };
    LurcherValue all = {.kind = LURCHER_VALUE_TABLE, .items = items, .length = COUNT(items)};
    CHECK_OK(lurcher_set_memory(scene.ai, ENEMY, "all", &all));
    CHECK_OK(lurcher_set_memory(scene.ai, ENEMY, "none", &(LurcherValue){0}));
    // Lurcher has its own copy.
    nine.number = 0;
    CHECK_VECTOR(tick(&scene, NULL)->force, 9, 0);

    CHECK_FAILS(lurcher_get_memory(scene.ai, ENEMY, "alll", &all), LURCHER_UNKNOWN_NAME, "`all`");
    CHECK_FAILS(lurcher_set_memory(scene.ai, ENEMY, "alll", &nine), LURCHER_REFUSED, "alll");
    CHECK_OK(lurcher_destroy(scene.ai));
}

void test_values(void) {
    every_kind_comes_from_a_script();
    every_kind_goes_to_a_script();
}
