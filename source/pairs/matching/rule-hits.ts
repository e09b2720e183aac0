import {cached} from '../../base/cached.js';
import type {Action, Rule} from '../../setup/rules.js';
import {parsePair, type Half} from '../half.js';

/** One of a rule's patterns that matched, at `index` of a text. */
export type Hit = {
	readonly rule: Rule;
	readonly action: Action;
	readonly weight: number;
	readonly index?: number;
	readonly which?: readonly string[];
	readonly subjects?: readonly string[];
	readonly program?: string;
};

/** In one place a rule says either `out`, or else whatever else matched. */
function settle(hits: readonly Hit[]): Hit[] {
	if (hits.length < 2) {
		return [...hits];
	}

	const places = new Map<Rule, Map<number | undefined, Hit[]>>();
	for (const hit of hits) {
		const byIndex = cached(places, hit.rule, () => new Map<number | undefined, Hit[]>());
		cached(byIndex, hit.index, () => []).push(hit);
	}

	return [...places.values()]
		.flatMap(byIndex => [...byIndex.values()])
		.flatMap(rivals => {
			const ranked = rivals.toSorted((a, b) => b.weight - a.weight);
			const wanted: Action[] =
				ranked[0]!.action === 'out' ? ['out'] : ['restart', 'reload', 'back'];
			return wanted.flatMap(action => ranked.find(hit => hit.action === action) ?? []);
		})
		.sort((a, b) => (a.index ?? 0) - (b.index ?? 0));
}

const splitList = (text: string) =>
	text.includes('{{') ? [text] : text.split(',').filter(Boolean);

export function halvesOf(hits: readonly Hit[]): Half[] {
	return settle(hits).flatMap(({rule, action, which = [], subjects, program}) => {
		const {family, detail: fixed} = parsePair(rule.pair);
		const details = which.flatMap(text => splitList(text));
		return (details.length > 0 ? details : [fixed]).map(detail => ({
			family,
			direction: action,
			affects: rule.affects ?? 'serving',
			detail,
			alone: rule.alone ?? 'out',
			program,
			subjects: subjects?.flatMap(text => splitList(text)),
			guests: family === 'host' && rule.host ? subjects : undefined,
		}));
	});
}
