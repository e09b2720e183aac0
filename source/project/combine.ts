import type {Dict, Value, Variables} from '../template/values.js';
import type {Config} from './project.js';

export const noVariables: Variables = new Map();

export const isPlainDict = (value: Value | undefined): value is Dict => value instanceof Map;

function overlay<Key extends Value>(target: Map<Key, Value>, layer: ReadonlyMap<Key, Value>, isDeep: boolean): Map<Key, Value> {
	for (const [key, value] of layer) {
		const earlier = isDeep ? target.get(key) : undefined;
		target.set(key, isPlainDict(earlier) && isPlainDict(value) ? overlay(new Map(earlier), value, true) : value);
	}

	return target;
}

/** Later layers win. A layer that stands alone is returned as it is, so that hosts and tasks can share it. */
export function combineVariables(layers: readonly Variables[], behaviour: Config['hashBehaviour'] = 'replace'): Variables {
	const filled = layers.filter(layer => layer.size > 0);
	if (filled.length <= 1) {
		return filled[0] ?? noVariables;
	}

	const combined = new Map<string, Value>();
	for (const layer of filled) {
		overlay(combined, layer, behaviour === 'merge');
	}

	return combined;
}
