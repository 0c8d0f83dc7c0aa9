/* Plays the link one step at a time: liveness, each module's imports, scope, and each backend's
 * inliner. The thin link's stages follow the knobs as they are. */
#include "core/report/steps/sentences.h"
#include "ui/views/steps/board.h"
#include "ui/views/views.h"

/* Which playback to show, and at which step. */
typedef enum {
  GO_START,     /* The start of that of the selection. */
  GO_SELECTION, /* The selection's step. */
  GO_STAY,      /* The step like the present one, under other knobs. */
  GO_MODULE,    /* The start of the next module's or the one before, by `direction`. */
  GO_ON,        /* The next step in `direction`, which can be in another stage. */
  GO_PLAY_ON,   /* The next module's first step, in this stage. */
} Goal;

typedef struct {
  Goal goal;
  int direction;
  gboolean was_asked; /* For the selection's step, so it is news if there is none. */
  LtsPlaybackSource source;
  LtsModuleId module;
  LtsSelection present;
  gboolean was_at_end;
  /* The job sets these for its result. */
  guint n_done;
  gboolean is_at_limit; /* There is nothing further, so the view stays as it is. */
} Request;

typedef struct {
  LtsView view;
  LtsStepBoard *board;
  LtsPlaybackStage stage;
  guint n_done;
  Goal anchor; /* Where it goes when the run or a knob changes: GO_STAY once the user has moved. */
  guint timer;
  gboolean is_setting; /* Its own controls. */
} StepsView;

static const LtsPlayback *get_playback(const StepsView *self) {
  return self->view.shown ? self->view.shown->result : NULL;
}

static void set_timer(StepsView *self, guint timer) {
  g_clear_handle_id(&self->timer, g_source_remove);
  self->timer = timer;
  gtk_button_set_icon_name(lts_view_get(self, "play"), timer ? "media-playback-pause-symbolic"
                                                             : "media-playback-start-symbolic");
}

static void pause_playing(StepsView *self) {
  set_timer(self, 0);
}

static void go_to(StepsView *self, gint64 n_done) {
  const LtsPlayback *playback = get_playback(self);
  self->n_done = (guint)CLAMP(n_done, 0, playback->n_steps);
  lts_step_board_show(self->board, playback, self->n_done);
  self->is_setting = TRUE;
  gtk_adjustment_configure(lts_view_get(self, "position"), self->n_done, 0, playback->n_steps, 1,
                           MAX(playback->n_steps / 20, 1), 0);
  self->is_setting = FALSE;
  GtkWidget *count = lts_view_get(self, "count");
  LtsFigure total = lts_format_count(playback->n_steps);
  /* It is as wide as at the end, so that the slider keeps its length. */
  g_autofree char *longest = g_strdup_printf(_("Step %s of %s"), total.text, total.text);
  gtk_label_set_width_chars(GTK_LABEL(count), (int)g_utf8_strlen(longest, -1));
  lts_label_printf(count, _("Step %s of %s"), lts_format_count(self->n_done).text, total.text);
  g_autoptr(LtsDoc) step = self->n_done ? lts_report_step(NULL, playback, self->n_done - 1) : NULL;
  g_autofree char *sentence =
      step ? lts_doc_dup_words(step, FALSE) : g_strdup(lts_playback_get_rule(playback));
  lts_label_set(lts_view_get(self, "sentence"), sentence);
}

static LtsPlayback *load_further(Request *request, GError **error) {
  LtsPlaybackSource source = request->source;
  g_autoptr(GError) failure = NULL;
  LtsPlayback *playback =
      lts_playback_stage_has_modules(source.stage)
          ? lts_playback_new_from(&source, request->module + (guint)request->direction,
                                  request->direction, &failure)
          : NULL;
  if (playback || failure) {
    if (failure)
      g_propagate_error(error, g_steal_pointer(&failure));
    return playback;
  }
  source.stage += (guint)request->direction;
  request->is_at_limit = request->goal != GO_ON || source.stage >= LTS_N_PLAYBACK_STAGES;
  return request->is_at_limit ? NULL : lts_playback_new_first(&source, request->direction, error);
}

/* A knob that is turned at the end shows the new end. */
static guint find_again(const Request *request, const LtsPlayback *playback) {
  if (request->was_at_end)
    return playback->n_steps;
  LtsSelection present = request->present;
  if (request->n_done > 0 && request->n_done <= playback->n_steps) {
    LtsPlaybackStep same = lts_playback_get_step(playback, request->n_done - 1);
    if (same.symbol == present.symbol && same.user == present.caller)
      return request->n_done;
  }
  guint step = lts_playback_find(playback, present.symbol, present.caller);
  return step == LTS_NONE ? request->n_done : step + 1;
}

static guint choose_step(const Request *request, const LtsPlayback *playback, LtsSelection wanted) {
  switch (request->goal) {
  case GO_SELECTION: {
    guint step = lts_playback_find(playback, wanted.symbol, wanted.caller);
    return step == LTS_NONE ? 0 : step + 1;
  }
  case GO_STAY:
    return find_again(request, playback);
  case GO_ON:
  case GO_PLAY_ON: /* A new stage begins with its rule. */
    return request->direction < 0 ? playback->n_steps : playback->stage == request->source.stage;
  default:
    return 0;
  }
}

static gpointer load(LtsJob *job, GError **error) {
  Request *request = job->input;
  LtsSelection wanted = job->selection;
  request->source.store = job->store;
  LtsPlayback *playback = request->goal >= GO_MODULE ? load_further(request, error)
                          : request->goal == GO_STAY
                              ? lts_playback_new(&request->source, request->module, error)
                              : lts_playback_new_about(&request->source, wanted.symbol,
                                                       wanted.caller, wanted.module, error);
  if (!playback)
    return request->is_at_limit ? request : NULL;
  request->n_done = choose_step(request, playback, wanted);
  return lts_job_keep(job, playback, lts_playback_free);
}

static void show_stage(StepsView *self, LtsPlaybackStage stage) {
  self->stage = stage;
  self->is_setting = TRUE;
  gtk_toggle_button_set_active(lts_view_get(self, lts_playback_stage_names[stage]), TRUE);
  self->is_setting = FALSE;
}

static void show_module(StepsView *self, const LtsPlayback *playback) {
  GtkWidget *label = lts_view_get(self, "module");
  gtk_widget_set_visible(lts_view_get(self, "modules"), playback->module != LTS_NONE);
  if (playback->module == LTS_NONE)
    return;
  const char *name = lts_scene_get_module_name(playback->scene, playback->module);
  const char *brief = lts_scene_get_module_label(playback->scene, playback->module);
  if (playback->stage == LTS_PLAYBACK_IMPORTS || !playback->link->partition_of)
    lts_label_set(label, brief);
  else if (playback->link->n_partitions > 1)
    lts_label_printf(label, _("Partition of %s"), brief);
  else
    lts_label_set(label, _("All modules"));
  g_autofree char *place =
      g_strdup_printf(_("Module %s of %s: %s"), lts_format_count(playback->module + 1).text,
                      lts_format_count(playback->scene->index->n_modules).text, name);
  lts_tooltip_set(lts_view_get(self, "modules"), place);
}

static void show_note(StepsView *self) {
  const LtsPlayback *playback = get_playback(self);
  const char *note =
      playback->link == playback->scene->run->link && lts_session_is_tweaked(self->view.session)
          ? _("These steps are those of the run. Rebuild to see what the knobs change.")
          : lts_playback_get_note(playback);
  lts_label_set(lts_view_get(self, "note"), note);
  gtk_widget_set_visible(lts_view_get(self, "note"), note != NULL);
}

static void show_playback(gpointer view, LtsJob *job) {
  StepsView *self = view;
  const LtsPlayback *playback = job->result;
  const Request *request = job->input;
  show_stage(self, playback->stage);
  show_module(self, playback);
  show_note(self);
  go_to(self, request->n_done);
  if (playback->n_steps == 0) {
    pause_playing(self);
    lts_view_show_message(self, _("No Steps"), lts_playback_explain_absence(playback));
  }
}

/* Where there is nothing further, or no step of the selection, all stays as it is. */
static void finish(gpointer view, LtsJob *job) {
  StepsView *self = view;
  const Request *request = job->input;
  gboolean is_missing = request->was_asked && job->result && request->n_done == 0;
  if (job->error || request->is_at_limit)
    pause_playing(self);
  if (is_missing && job->selection.symbol != LTS_NONE)
    lts_session_tell(self->view.session, _("No step of this stage is about %s"),
                     lts_names_get_short(job->scene->names, job->selection.symbol));
  if (!request->is_at_limit)
    lts_view_show(self, job);
  else if (get_playback(self)->n_steps > 0)
    lts_view_show_content(self);
  else
    lts_view_show_message(self, _("No Steps"), lts_playback_explain_absence(get_playback(self)));
}

static const LtsJobKind loading = {load, show_playback, LTS_JOB_READS};

static void start(StepsView *self, Request request) {
  const LtsPlayback *playback = get_playback(self);
  self->anchor = MIN(request.goal, GO_STAY);
  request.source.stage = self->stage;
  request.module = playback ? playback->module : LTS_NONE;
  request.present = lts_selection_of_symbol(LTS_NONE);
  request.n_done = self->n_done;
  if (playback && self->n_done > 0) {
    LtsPlaybackStep step = lts_playback_get_step(playback, self->n_done - 1);
    request.present = (LtsSelection){step.symbol, step.user, LTS_NONE};
    request.was_at_end = self->n_done == playback->n_steps && self->n_done > 1;
  }
  LtsJob *job = lts_view_new_job(self, &loading, g_memdup2(&request, sizeof request));
  LtsPlaybackSource *source = &((Request *)job->input)->source;
  source->scene = job->scene;
  source->link = lts_job_keep(job, lts_thin_link_ref(lts_session_get_link(self->view.session)),
                              lts_thin_link_unref);
  job->done = finish;
  lts_view_start(job);
}

/* NULL while another is on its way. */
static const LtsPlayback *get_settled(StepsView *self) {
  const LtsPlayback *playback = get_playback(self);
  return playback && playback->stage == self->stage && !lts_jobs_are_running(self, &loading)
             ? playback
             : NULL;
}

/* A single step goes past either end, into the next module or stage. */
static void move_by(StepsView *self, int distance) {
  const LtsPlayback *playback = get_settled(self);
  pause_playing(self);
  if (!playback)
    return;
  self->anchor = GO_STAY;
  if (ABS(distance) == 1 && self->n_done == (distance > 0 ? playback->n_steps : 0))
    start(self, (Request){GO_ON, distance});
  else
    go_to(self, (gint64)self->n_done + distance);
}

/* To the first step of the next visit, or of this one or the one before. */
static void skip(StepsView *self, int direction) {
  const LtsPlayback *playback = get_settled(self);
  if (!playback || self->n_done < (direction > 0 ? 1 : 2)) {
    move_by(self, direction);
    return;
  }
  LtsVisit visit = lts_playback_get_visit(playback, self->n_done - (direction > 0 ? 1 : 2));
  move_by(self, (int)((direction > 0 ? visit.end : visit.first) + 1 - self->n_done));
}

/* It plays on through the modules, and pauses at the end of a stage. */
static gboolean on_timer(gpointer view) {
  StepsView *self = view;
  const LtsPlayback *playback = get_settled(self);
  if (playback && self->n_done < playback->n_steps)
    go_to(self, self->n_done + 1);
  else if (playback)
    start(self, (Request){GO_PLAY_ON, 1});
  return G_SOURCE_CONTINUE;
}

static void start_timer(StepsView *self) {
  static const guint milliseconds[] = {2000, 500, 50};
  set_timer(self, g_timeout_add(milliseconds[lts_view_get_choice(self, "speed")], on_timer, self));
}

static void on_speed(StepsView *self) {
  if (self->timer)
    start_timer(self);
}

static void play(gpointer view, GVariant *parameter) {
  StepsView *self = view;
  if (self->timer) {
    pause_playing(self);
    return;
  }
  move_by(self, 1);
  start_timer(self);
}

static void move(gpointer view, GVariant *distance) {
  move_by(view, g_variant_get_int32(distance));
}

static void change_module(gpointer view, GVariant *direction) {
  pause_playing(view);
  if (get_settled(view))
    start(view, (Request){GO_MODULE, g_variant_get_int32(direction)});
}

static void jump(gpointer view, GVariant *parameter) {
  pause_playing(view);
  start(view, (Request){GO_SELECTION, .was_asked = TRUE});
}

static void on_slid(StepsView *self, GtkAdjustment *position) {
  if (self->is_setting || !get_settled(self))
    return;
  pause_playing(self);
  self->anchor = GO_STAY;
  go_to(self, (gint64)(gtk_adjustment_get_value(position) + 0.5));
}

static void on_stage(StepsView *self, GtkToggleButton *button) {
  if (self->is_setting || !gtk_toggle_button_get_active(button))
    return;
  for (LtsPlaybackStage stage = 0; stage < LTS_N_PLAYBACK_STAGES; stage++)
    if (lts_view_get(self, lts_playback_stage_names[stage]) == button)
      self->stage = stage;
  pause_playing(self);
  start(self, (Request){GO_START});
}

static void on_chosen(StepsView *self, guint symbol) {
  if (get_playback(self))
    lts_view_select(self, (LtsSelection){symbol, LTS_NONE, get_playback(self)->module});
}

static void refresh(gpointer view, LtsChange changes) {
  StepsView *self = view;
  pause_playing(self);
  if (!get_playback(self))
    lts_step_board_show(self->board, NULL, 0);
  if (changes & LTS_CHANGED_LOOK ||
      (changes & LTS_CHANGED_SELECTION && !(changes & LTS_CHANGED_RUN)))
    self->anchor = GO_SELECTION;
  else if (self->anchor == GO_STAY && !get_playback(self))
    self->anchor = GO_START;
  if (changes == LTS_CHANGED_WHAT_IF && self->stage == LTS_PLAYBACK_INLINER && get_settled(self))
    show_note(self);
  else
    start(self, (Request){self->anchor});
}

static void take_look(gpointer view, const LtsLook *look) {
  /* Lessons that name no stage were written for the imports. */
  show_stage(view, LTS_PLAYBACK_IMPORTS);
  for (LtsPlaybackStage stage = 0; stage < LTS_N_PLAYBACK_STAGES; stage++)
    if (g_strcmp0(look->table, lts_playback_stage_names[stage]) == 0)
      show_stage(view, stage);
}

static void give_look(gpointer view, LtsLook *look) {
  look->table = lts_playback_stage_names[((StepsView *)view)->stage];
}

static void build(gpointer view) {
  StepsView *self = view;
  self->board = lts_drawing_new(LTS_TYPE_STEP_BOARD, _("The present step and the worklist"), self,
                                G_CALLBACK(on_chosen), G_CALLBACK(on_chosen));
  lts_connect(self->board, "moved", G_CALLBACK(move_by), self);
  lts_connect(self->board, "skipped", G_CALLBACK(skip), self);
  gtk_widget_set_vexpand(GTK_WIDGET(self->board), TRUE);
  gtk_box_prepend(lts_view_get(self, "content"), GTK_WIDGET(self->board));
  for (LtsPlaybackStage stage = 0; stage < LTS_N_PLAYBACK_STAGES; stage++)
    lts_view_connect(self, lts_playback_stage_names[stage], "toggled", G_CALLBACK(on_stage));
  lts_view_connect(self, "position", "value-changed", G_CALLBACK(on_slid));
  lts_view_connect(self, "speed", "notify::selected", G_CALLBACK(on_speed));
  lts_paragraph_limit(lts_view_get(self, "sentence"), 3);
  /* On the toolbar, so that they also lead out of a stage without steps. */
  static const char *const keys[][2] = {
      {"<Alt>Home", "steps.move(-2147483647)"}, {"<Control>bracketleft", "steps.move(-1)"},
      {"<Control>Return", "steps.play"},        {"<Control>bracketright", "steps.move(1)"},
      {"<Alt>End", "steps.move(2147483647)"},   {"<Control>j", "steps.jump"},
      {"<Control>Page_Up", "steps.module(-1)"}, {"<Control>Page_Down", "steps.module(1)"},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(keys); i++)
    lts_widget_add_shortcut(lts_view_get(self, "toolbar"), keys[i][0], keys[i][1]);
  lts_connect(self, "unmap", G_CALLBACK(pause_playing), self);
}

const LtsViewKind lts_steps_view = {"steps",
                                    "steps/view.ui",
                                    sizeof(StepsView),
                                    build,
                                    refresh,
                                    take_look,
                                    .watches = LTS_CHANGED_SELECTION | LTS_CHANGED_WHAT_IF,
                                    .actions = {{"steps.play", NULL, play},
                                                {"steps.move", "i", move},
                                                {"steps.module", "i", change_module},
                                                {"steps.jump", NULL, jump}},
                                    .give_look = give_look};
