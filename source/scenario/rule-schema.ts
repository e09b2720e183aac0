import * as z from 'zod';
import {mistakeIn} from '../pairs/matching/rule-mistakes.js';
import {aloneChoices, type Rule} from '../setup/rules.js';

const mostRules = 1000;

const text = z.string().min(1).max(1000);
const oneOrMore = <Item extends z.ZodType>(item: Item) => z.union([item, z.array(item)]);
const texts = oneOrMore(text);
const byAction = <Item extends z.ZodType>(item: Item) =>
	z.strictObject({out: item, back: item, restart: item, reload: item}).partial();

const conditions = z.record(text, oneOrMore(z.union([text, z.number(), z.boolean(), z.null()])));
const patterns = byAction(texts).meta({id: 'patterns'});

const rule = z
	.strictObject({
		pair: text.describe('What it acts on, as a sentence would name it'),
		...z
			.object({
				affects: z.enum(['serving', 'guard', 'fleet-guard']),
				module: texts.describe('The modules that "arguments" is about'),
				arguments: byAction(oneOrMore(conditions)).describe('What the arguments must hold'),
				command: patterns.describe('A program and its words'),
				text: patterns.describe('Phrases in a script, its input, or an HTTP request'),
				name: patterns.describe("Phrases that a task's name starts with"),
				unless: texts.describe('A phrase that rules out a match of "text" or "name"'),
				which: texts.describe('The arguments or options that name the backend or service'),
				host: texts.describe('The arguments or options that name the host'),
				alone: z.enum(aloneChoices).describe('Which halves count without the other'),
				ended_by: text.describe('The services whose start, like a reboot, also ends it'),
				example: byAction(z.union([text, z.record(text, z.json())])).describe('What it must match'),
				docs: texts.describe('The documentation that it was checked against'),
			})
			.partial().shape,
	})
	.check(({value, issues}) => {
		const mistake = issues.length === 0 ? mistakeIn(value) : undefined;
		if (mistake) {
			issues.push({code: 'custom', input: value, ...mistake});
		}
	});

/** The user's own pair rules, in a scenario or in the project's file. */
export const rulesSchema = z.array(rule).max(mostRules).meta({id: 'rules'}) satisfies z.ZodType<
	Rule[]
>;
