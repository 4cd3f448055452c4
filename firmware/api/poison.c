// The NVM's health, and its poison.
#include "console.h"
#include "health.h"
#include "pages.h"
#include "tasks.h"

typedef struct {
    tandem_poison_t* found;
    uint32_t room, count;
} list_t;

tandem_health_t tandem_health(void) { return driver_health(); }

static void add(const tandem_poison_t* poison, void* context) {
    list_t* list = context;
    if (list->count < list->room) list->found[list->count] = *poison;
    ++list->count;
}

uint32_t tandem_poison(tandem_poison_t* found, uint32_t room) {
    runtime_give_way();
    list_t list = {found, room, 0};
    driver_each_poison(add, &list);
    return list.count;
}

tandem_status_t tandem_clear_poison(const tandem_poison_t* poison) {
    runtime_give_way();
    if (!runtime_config.may_empty) return runtime_refuse(TANDEM_UNAVAILABLE);
    if (!pages_exists(poison->page)) return runtime_refuse(TANDEM_BAD_PAGE);
    if (poison->offset >= tandem_system()->page_bytes) return runtime_refuse(TANDEM_BAD_VALUE);
    const bool done = driver_replace(poison->page, poison->offset);
    return done ? TANDEM_OK : runtime_refuse(TANDEM_UNAVAILABLE);
}
