interface MapConstructor {
  /** No group is empty, which the standard declaration does not say. */
  groupBy<Key, Item>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, [Item, ...Item[]]>
}
