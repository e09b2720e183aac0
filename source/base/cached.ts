type Cache<Key, Value> = {get(key: Key): Value | undefined; set(key: Key, value: Value): unknown};

/** What the cache holds for a key, made on first use. */
export function cached<Key, Value>(cache: Cache<Key, Value>, key: Key, make: () => Value): Value {
	let value = cache.get(key);
	if (value === undefined) {
		value = make();
		cache.set(key, value);
	}

	return value;
}
