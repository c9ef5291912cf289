// Attacks, projectiles, and the functions that decide a hit. These are at 10 pixels to a meter, with y down.

#include "check.h"

static const char STABBER[] = "return behavior { states = { stab = function(me) me:act('stab', { damage = 5 }) end } }";

static bool overlaps(const LurcherZone *zone, const LurcherBody *body) {
    LurcherBool answer;
    CHECK_OK(lurcher_zone_overlaps(zone, body, &answer));
    return answer;
}

static bool faces(const LurcherBody *body, float x, float y, float degrees) {
    LurcherBool answer;
    CHECK_OK(lurcher_body_faces(body, x, y, degrees, &answer));
    return answer;
}

static void an_action_comes_with_its_attack(void) {
    Scene scene;
    start_scene_in_pixels(&scene, STABBER);
    LurcherAttack stab;
    CHECK_OK(lurcher_get_attack(scene.ai, "stab", &stab));
    CHECK(stab.name == name_of("stab") && stab.startup == 0.5f && stab.active == 0.25f && stab.recovery == 1);
    CHECK(stab.damage == 2 && stab.knockback == 60 && stab.impulse == 30 && stab.lunge == 40);
    CHECK(stab.hits == LURCHER_HITS_EVERYONE && stab.shape.kind == LURCHER_SHAPE_BOX && stab.gun.projectile == 0);
    CHECK_VECTOR(stab.shape.offset, 20, 0);
    CHECK_VECTOR(stab.shape.size, 20, 10);
    CHECK_FAILS(lurcher_get_attack(scene.ai, "stap", &stab), LURCHER_UNKNOWN_NAME, "`stab`");

    tick(&scene, NULL);
    const LurcherAttack *started = scene.decisions.actions->attack;
    CHECK(started && started->name == stab.name && started->damage == 5);
    CHECK_OK(lurcher_destroy(scene.ai));
}

static void an_attack_has_phases_and_a_zone(void) {
    Scene scene;
    start_scene_in_pixels(&scene, STABBER);
    LurcherBody *victim = &scene.bodies[0], *attacker = &scene.bodies[1];
    LurcherAttack stab;
    CHECK_OK(lurcher_get_attack(scene.ai, "stab", &stab));
    CHECK_OK(lurcher_destroy(scene.ai));

    LurcherAttackStage stage;
    CHECK_OK(lurcher_attack_stage(&stab, attacker, 0, 0.25f, &stage));
    CHECK(stage.phase == LURCHER_PHASE_STARTUP && stage.progress == 0.5f);
    CHECK_OK(lurcher_attack_stage(&stab, attacker, 0.9f, 1, &stage));
    CHECK(stage.phase == LURCHER_PHASE_RECOVERY && stage.progress == 0.25f);
    CHECK_OK(lurcher_attack_stage(&stab, attacker, 0.25f, 1, &stage));
    CHECK(stage.phase == LURCHER_PHASE_ACTIVE && stage.zone.kind == LURCHER_ZONE_BOX);

    // The zone is from 40 to 60 in x, and a body has a radius of 5.
    LurcherVec2 corners[LURCHER_MAX_OUTLINE_POINTS];
    size_t count;
    CHECK_OK(lurcher_zone_outline(&stage.zone, corners, COUNT(corners), &count));
    CHECK(count == 4);
    for (size_t i = 0; i < count; i++) CHECK(fabsf(corners[i].x - 50) == 10 && fabsf(corners[i].y + 40) == 5);
    CHECK_FAILS(lurcher_zone_outline(&stage.zone, corners, 3, &count), LURCHER_BAD_ARGUMENT, "capacity");
    victim->position = (LurcherVec2){66, -40};
    CHECK(!overlaps(&stage.zone, victim));
    victim->position.x = 64;
    CHECK(overlaps(&stage.zone, victim));

    LurcherVec2 impulse;
    victim->mass = 2;
    CHECK_OK(lurcher_attack_impulse(&stab, attacker, victim, &impulse));
    CHECK_VECTOR(impulse, 30 + 60 * 2, 0);
    CHECK(faces(victim, 1, 0.9f, 90) && !faces(victim, 1, 1.1f, 90));

    LurcherZone disk = {.kind = LURCHER_ZONE_ARC, .facing = {1, 0}, .radius = 9, .degrees = 359};
    CHECK_OK(lurcher_zone_outline(&disk, corners, COUNT(corners), &count));
    CHECK_NEAR(hypot(corners[count - 1].x, corners[count - 1].y), 9);
}

static void a_gun_spreads_its_shots(void) {
    Scene scene;
    start_scene_in_pixels(&scene, STABBER);
    LurcherAttack volley;
    CHECK_OK(lurcher_get_attack(scene.ai, "volley", &volley));
    const LurcherGun *gun = &volley.gun;
    CHECK(gun->projectile == name_of("dart") && gun->speed == 90 && gun->range == LURCHER_UNSET && gun->count == 3);
    CHECK(gun->spread == 180 && gun->reload == 2 && gun->noise == 50 && volley.platformer_gun.projectile == 0);

    LurcherVec2 directions[3];
    size_t count;
    CHECK_OK(lurcher_gun_directions(gun, 40, 0, directions, COUNT(directions), &count));
    CHECK(count == 3);
    CHECK_VECTOR(directions[0], 0, -1);
    CHECK_VECTOR(directions[1], 1, 0);
    CHECK_VECTOR(directions[2], 0, 1);
    CHECK_FAILS(lurcher_gun_directions(gun, 1, 0, directions, 2, &count), LURCHER_BAD_ARGUMENT, "capacity");
    CHECK_OK(lurcher_destroy(scene.ai));
}

static void a_shot_is_flown_seen_and_steered(void) {
    Scene scene;
    start_scene_in_pixels(&scene,
                          "return behavior { states = { act = function(me)\n"
                          "  if me.owner then me:push_toward(me.owner, 1) return end\n"
                          "  local seen = me:projectiles(9)[1]\n"
                          "  if seen then me:move(seen.velocity) else me:fire('dart', vec(0, -2), vec(0, 4)) end\n"
                          "end } }");
    tick(&scene, NULL);
    CHECK(scene.decisions.shot_count == 1);
    LurcherShot shot = *scene.decisions.shots;
    CHECK(shot.by == ENEMY && shot.kind == name_of("dart"));
    CHECK_VECTOR(shot.from, 0, -40);
    CHECK_VECTOR(shot.velocity, 0, 20);

    LurcherProjectileKind kind;
    CHECK_OK(lurcher_get_projectile_kind(scene.ai, shot.kind, &kind));
    CHECK(kind.name == shot.kind && kind.radius == 5 && kind.damage == 4 && kind.knockback == 10 && kind.impulse == 20);
    CHECK(kind.lifetime == 3 && kind.gravity == -100 && kind.bounces == 5 && kind.pierces == 6 && kind.through_walls);
    CHECK(kind.hits == LURCHER_HITS_FOES_AND_PLAYERS && kind.script == name_of("subject"));
    CHECK_FAILS(lurcher_get_projectile_kind(scene.ai, name_of("dirt"), &kind), LURCHER_UNKNOWN_NAME, "`dart`");

    // The two radii add up to 10, so it touches the player after 30 pixels.
    LurcherProjectile dart = {shot.by, shot.kind, 0, shot.from, shot.velocity, kind.radius, kind.hits};
    float fraction;
    CHECK_OK(lurcher_projectile_first_touch(&dart, 0, 80, &scene.bodies[0], &fraction));
    CHECK_NEAR(fraction, 30.0 / 120);
    CHECK_OK(lurcher_projectile_first_touch(&dart, 0, -11, &scene.bodies[0], &fraction));
    CHECK(fraction == LURCHER_UNSET);

    LurcherDeclaredBody declared;
    CHECK_OK(lurcher_attach_projectile(scene.ai, 60, lurcher_name_text(kind.script), &dart, &declared));
    scene.bodies[scene.frame.body_count++] = declared.body;
    scene.frame.projectiles = &dart;
    scene.frame.projectile_count = 1;
    CHECK_VECTOR(tick(&scene, NULL)->velocity, 0, 20);
    CHECK_VECTOR(lurcher_find_intent(&scene.decisions, 60)->force, 10, 0);
    CHECK_OK(lurcher_destroy(scene.ai));
}

static void a_standing_body_that_grows_keeps_its_feet_on_the_ground(void) {
    LurcherRuntime ai = new_runtime(10, true);
    CHECK_OK(lurcher_load_level_text(ai, "(view: Platformer)"));
    LurcherBody giant;
    CHECK_OK(lurcher_default_body(ai, ENEMY, 0, 0, &giant));
    giant.size.y = 40;

    LurcherZone disk = {.kind = LURCHER_ZONE_ARC, .center = {0, -35}, .facing = {1, 0}, .radius = 2, .degrees = 360};
    CHECK(overlaps(&disk, &giant));
    disk.center.y = 10;
    CHECK(!overlaps(&disk, &giant));
    CHECK_OK(lurcher_destroy(ai));
}

void test_fights(void) {
    a_standing_body_that_grows_keeps_its_feet_on_the_ground();
    an_action_comes_with_its_attack();
    an_attack_has_phases_and_a_zone();
    a_gun_spreads_its_shots();
    a_shot_is_flown_seen_and_steered();
}
