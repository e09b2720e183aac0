import type {Config} from '../../project/config/read-config.js';
import {isList, toText} from '../../template/convert.js';
import {render} from '../../template/render.js';
import type {Scope, Value} from '../../template/values.js';
import type {RunOptions} from '../inputs.js';

export type TagSelection = {readonly only: ReadonlySet<string>; readonly skip: ReadonlySet<string>};

export function selectTags(options: RunOptions, config: Config): TagSelection {
	const only = [...config.tags, ...(options.tags ?? [])];
	return {
		only: new Set(only.length > 0 ? only : ['all']),
		skip: new Set([...config.skipTags, ...(options.skipTags ?? [])]),
	};
}

export function renderTags(tags: readonly Value[], scope: Scope): string[] {
	return [
		...new Set(
			tags.flatMap(tag => {
				const rendered = render(tag, scope);
				return isList(rendered) ? rendered.map(item => toText(item)) : toText(rendered);
			}),
		),
	];
}

export function isSelected(tags: readonly string[], {only, skip}: TagSelection): boolean {
	const isTagged = tags.some(tag => tag !== 'untagged');
	const isNamedIn = (chosen: ReadonlySet<string>) =>
		tags.length > 0 ? tags.some(tag => chosen.has(tag)) : chosen.has('untagged');
	const isAlways = tags.includes('always');
	const isWanted =
		isAlways ||
		isNamedIn(only) ||
		(!tags.includes('never') && (only.has('all') || (only.has('tagged') && isTagged)));
	const isSkipped = skip.has('all')
		? !isAlways || skip.has('always')
		: isNamedIn(skip) || (skip.has('tagged') && isTagged);
	return isWanted && !isSkipped;
}
