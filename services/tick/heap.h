/* Puts the heap on huge pages where Linux offers them. A tick touches memory all over a large world, and with
 * small pages much of its time goes into translating addresses. */
#pragma once

/* Call it first thing in main(). It does no harm where it has no effect. */
void heap_prefer_huge_pages(void);
