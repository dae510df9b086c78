interface NewestFirst<Where> {
  where: Where & { id: { lt: string | undefined } };
  orderBy: { id: "desc" };
  take: number;
}

/** The arguments of a `findMany` that reads one page for `toPage`. */
export function newestFirst<Where>(where: Where, page: { limit: number; cursor?: string }): NewestFirst<Where> {
  return { where: { ...where, id: { lt: page.cursor } }, orderBy: { id: "desc" }, take: page.limit + 1 };
}
