import {readFileSync} from 'node:fs';
import {expect, test} from 'vitest';
import {catalogue, sections} from '../../source/pairs/catalogue/index.js';
import {pairLabel, parsePair} from '../../source/pairs/half.js';
import {rulesSchema} from '../../source/scenario/rule-schema.js';
import {actions, listOf} from '../../source/setup/rules.js';
import {open, rollout} from '../helpers/fixtures.js';

const patternsOf = rule => rule.arguments ?? rule.command ?? rule.text ?? rule.name;

function taskFor(rule, example) {
	if (rule.name) {
		return {name: example, command: 'step'};
	}

	return {[listOf(rule.module)[0] ?? 'shell']: example};
}

test("the catalogue is written in the users' own syntax", () => {
	expect(rulesSchema.parse(catalogue)).toEqual(catalogue);
});

test('every rule has an example of each direction, and cites documentation unless it is for names', () => {
	for (const rule of catalogue) {
		expect(Object.keys(rule.example).sort()).toEqual(Object.keys(patternsOf(rule)).sort());
		expect(listOf(rule.docs).some(link => link.startsWith('https://'))).toBe(!rule.name);
	}
});

test.each(catalogue.map(rule => [rule.pair, JSON.stringify(rule.example).slice(0, 60), rule]))(
	'%s: %s',
	async (_pair, _example, rule) => {
		// A rule with no out half of its own ends a stop.
		const examples = {...rule.example};
		const opening = examples.back && !examples.out ? [{command: 'docker stop shop'}] : [];
		const given = actions.filter(action => examples[action]);
		const tasks = given.map(action => taskFor(rule, examples[action]));
		const timeline = await open(rollout({hosts: 'h01'}, [...opening, ...tasks]));
		timeline.finish();
		for (const [index, action] of given.entries()) {
			const step = timeline.steps[opening.length + index];
			const [effect] = step.outcomes[0].effects ?? [];
			if (action === 'reload') {
				expect(timeline.pairs.isReload(step.task)).toBe(true);
				expect(effect?.direction).not.toBe('restart');
			} else {
				expect(effect).toMatchObject({direction: action, affects: rule.affects ?? 'serving'});
				expect(parsePair(effect.pair).family).toBe(parsePair(rule.pair).family);
			}
		}

		const end = timeline.at(Infinity);
		expect(end.stateOf(timeline.fleet[0])).toBe(
			examples.out && !examples.back ? 'stranded' : 'in-service',
		);
		expect(end.guardsOff()).toEqual([]);
	},
);

const code = text => `\`${text.replaceAll('|', String.raw`\|`)}\``;
const conditionsText = conditions =>
	Object.entries(conditions)
		.map(
			([name, value]) =>
				`${name}: ${listOf(value)
					.map(each => each ?? '(left out)')
					.join('|')}`,
		)
		.join(', ') || '(always)';

function rowOf(rule) {
	const cell = action =>
		listOf(patternsOf(rule)[action])
			.map(each => code(typeof each === 'string' ? each : conditionsText(each)))
			.join('<br>');
	const kind = ['command', 'text', 'name'].find(key => rule[key]);
	const reads =
		kind ??
		listOf(rule.module)
			.map(name => code(name))
			.join(', ');
	const links = listOf(rule.docs).map((link, index) => `[${index + 1}](${link})`);
	const label = rule.pair === 'service' ? 'a service' : pairLabel(parsePair(rule.pair));
	const name = rule.affects === 'fleet-guard' ? `${label}, fleet-wide` : label;
	const back = [cell('back'), rule.ended_by && `a reboot, or a start of ${code(rule.ended_by)}`];
	const cells = [
		name,
		reads,
		cell('out'),
		back.filter(Boolean).join('<br>'),
		cell('restart'),
		links.join(' '),
	];
	return cells;
}

function tableOf(rules) {
	const rows = [
		['pair', 'reads', 'out', 'back', 'restart', 'docs'],
		...rules.map(rule => rowOf(rule)).filter(row => row.slice(2, 5).some(Boolean)),
	];
	const isUsed = column => rows.slice(1).some(row => row[column]);
	const lines = rows.map(row => row.filter((_, column) => isUsed(column)));
	lines.splice(
		1,
		0,
		lines[0].map(() => '---'),
	);
	return lines.map(cells => `| ${cells.join(' | ')} |`).join('\n');
}

test('docs/rules.md lists the catalogue (vitest -u rewrites it)', async () => {
	const page = readFileSync(new URL('../../docs/rules.md', import.meta.url), 'utf8');
	const tables = Object.entries(sections).map(
		([name, rules]) => `### ${name[0].toUpperCase()}${name.slice(1)}\n\n${tableOf(rules)}\n`,
	);
	await expect(
		[page.slice(0, page.indexOf('-->\n') + 4), ...tables].join('\n'),
	).toMatchFileSnapshot('../../docs/rules.md');
});
