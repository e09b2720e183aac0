import {isDict, mergeDicts} from '../template/convert.js';
import type {Value, Variables} from '../template/values.js';
import type {Config} from './config/read-config.js';

export const noVariables: Variables = new Map();

/**
 * Later layers win. A layer that stands alone is returned as it is, so that hosts and tasks can
 * share it.
 */
export function combineVariables(
	layers: readonly Variables[],
	behaviour: Config['hashBehaviour'] = 'replace',
): Variables {
	const filled = layers.filter(layer => layer.size > 0);
	if (filled.length <= 1) {
		return filled[0] ?? noVariables;
	}

	const combined = new Map<string, Value>();
	for (const layer of filled) {
		for (const [name, value] of layer) {
			const earlier = behaviour === 'merge' ? combined.get(name) : undefined;
			combined.set(name, isDict(earlier) && isDict(value) ? mergeDicts(earlier, value) : value);
		}
	}

	return combined;
}
