import * as z from 'zod';
import {settingNames} from '../project/config/settings.js';
import {answerForms} from '../setup/answer-flags.js';
import {faultForms} from '../setup/fault-flags.js';
import {limits} from '../base/limits.js';
import {mainProfiles, settableKeywords, type Fault} from '../engine/index.js';
import {floorForm} from '../setup/floors.js';
import {findingKinds} from '../check/findings/index.js';
import {measures, type Measure, type MeasureName} from './measures.js';
import {rulesSchema} from './rule-schema.js';
import {formatVersion, sceneViews} from './scenario.js';

const text = z.string().min(1);
const oneOrMore = z.union([text, z.array(text)]);
const whole = z.int().min(0);

/** Keeps a beat within the room that the smallest full screen has for it. */
const narration = text.max(480);

/** A mapping that may hold any of these keys, and no others. */
const some = <Shape extends z.ZodRawShape>(shape: Shape) => z.strictObject(shape).partial();

/** An item of a list that is written as its flag is: `- fail: h03@Deploy`. */
const flagItem = <Flag extends string>(forms: Readonly<Record<Flag, string>>) =>
	some(
		Object.fromEntries(
			Object.entries<string>(forms).map(([flag, form]) => [flag, text.describe(form)]),
		) as Record<Flag, typeof text>,
	).refine(item => Object.keys(item).length > 0, 'This item is empty.');

const faults = z.array(flagItem(faultForms)).meta({id: 'faults'});

const bounds = some({at_least: z.number(), at_most: z.number()})
	.refine(given => Object.keys(given).length > 0, 'Give at_least or at_most.')
	.meta({id: 'bounds'});
const listed = z
	.union([z.array(z.union([z.string(), z.number()])), whole, bounds])
	.meta({id: 'listed'});
const wantedFor = {
	number: z.union([z.number(), bounds]),
	truth: z.boolean(),
	hosts: listed,
	list: listed,
};

const measureList = Object.entries(measures) as Array<[MeasureName, Measure]>;
const wantedOf = ({kind, subject, about}: Measure) =>
	(subject ? z.record(text, wantedFor[kind]) : wantedFor[kind]).describe(about);
const expect = some(
	Object.fromEntries(measureList.map(([name, measure]) => [name, wantedOf(measure)])),
).meta({id: 'expect'});

const query = z.union([
	z.enum(measureList.filter(([, {subject}]) => !subject).map(([name]) => name)),
	some(
		Object.fromEntries(
			measureList
				.filter(([, {subject}]) => subject)
				.map(([name, {about}]) => [name, text.describe(about)]),
		),
	).refine(given => Object.keys(given).length === 1, 'Give one measure, such as {ran: TASK}.'),
]);

const floor = z.union([text, whole]);

const options = some({
	limit: text.nullable(),
	tags: oneOrMore.nullable(),
	skip_tags: oneOrMore.nullable(),
	start_at_task: text.nullable(),
	connection: text.nullable(),
	forks: z.int().min(1).nullable(),
	force_handlers: z.boolean(),
	check: z.boolean(),
	facts: text.describe(`${mainProfiles.join(', ')}, or the folder of a fact cache`),
	roles_path: oneOrMore.describe('Folders to look for roles in first'),
	ansible_version: z.union([text, z.number()]),
	min_serving: z
		.union([floor, z.array(floor), z.record(text, floor)])
		.nullable()
		.describe(floorForm),
	drained: oneOrMore.nullable().describe('Hosts that are out of service when the run starts'),
}).meta({id: 'options'});

const settingValue = z.union([z.string(), z.number(), z.boolean(), z.array(text)]);

const run = {
	playbook: oneOrMore.describe('A path, several, or the playbook itself as a block of text'),
	inventory: oneOrMore.describe('A path, several, or the inventory itself as a block of text'),
	hosts: z
		.int()
		.min(1)
		.max(limits.hosts)
		.describe('In place of an inventory: this many hosts in each group'),
	files: z.record(text, z.string()).describe('More files of the project, by name'),
	edit: z
		.array(z.strictObject({file: text.optional(), replace: text, with: z.string()}))
		.describe('Lines of a file to replace, for this run only'),
	extra_vars: z
		.union([z.record(text, z.json()), z.array(text)])
		.describe('Variables, or a list of what -e takes'),
	options: options.describe('Flags of ansible-playbook, and what the hosts report'),
	config: some(
		Object.fromEntries(['file', ...settingNames].map(name => [name, settingValue])),
	).describe("Ansible's settings, over those of the folder's ansible.cfg, or of `file`"),
	set: some(Object.fromEntries(settableKeywords.map(keyword => [keyword, z.json()]))).describe(
		'Keywords to override in the rollout plays; null removes one',
	),
	faults: faults.describe('What goes wrong'),
	answers: z.array(flagItem(answerForms)).describe('What a simulation cannot know'),
	pairs: some({drain: oneOrMore, return: oneOrMore, not_pair: oneOrMore}).describe(
		'Tasks that take a host out of service, put it back, or do neither',
	),
	services: z
		.union([z.array(text), z.record(text, floor.nullable())])
		.describe('The groups that are services; as a mapping, each with the hosts that it needs'),
	left_open: z
		.array(
			z.strictObject({
				host: text.optional(),
				pair: text,
				affects: z.enum(['serving', 'guard', 'fleet-guard']),
			}),
		)
		.describe('The drains and guards that an earlier run left in force'),
	rules: rulesSchema.describe('Rules that recognise your own drain, return and restart steps'),
	durations: z.record(text, z.number().min(0)).describe('Seconds, by [HOST@]TASK'),
	clock: text.describe('When the run starts, in ISO 8601'),
};

export const changesSchema = some(run).meta({id: 'changes'});

const scene = {
	to: text.describe('start, end, batch N, step N, or just after [next] [HOST@]TASK'),
	show: z.enum(sceneViews).describe('The view'),
	highlight: oneOrMore.describe('Hosts, or a pattern'),
	lines: z
		.union([text, z.array(text).length(2)])
		.describe('Text on the line to point at, or on the first and the last, or FILE:FROM-TO'),
};

const telling = {
	...scene,
	say: narration.describe('The narration'),
	notes: text.describe('For the speaker, and not for the room'),
	reset: z.boolean().describe("Go back to the scenario's own run first"),
	change: changesSchema.describe('Start a new run, with these changed'),
	inject: faults.describe('Add these faults, and stay in place'),
	compare: z
		.union([z.boolean(), z.literal('scenario')])
		.describe("Show this run beside the one before it, or beside the scenario's own"),
	expect: expect.describe('What the narration claims of this moment'),
};

const choiceText = z.union([text.max(120), z.number()]);
const choice = z.union([
	choiceText,
	z.strictObject({
		say: choiceText,
		right: z.boolean().optional(),
		because: narration.optional().describe('What a learner who chooses it is told'),
	}),
]);

const beat = some({
	...telling,
	attempt: changesSchema.describe('Try a run that Ansible refuses to start, and show its message'),
	ask: narration.describe('A question for the room'),
	answer: query.describe('The measure that answers it'),
	choices: z.array(choice).min(2).max(9).describe('Answers to choose from'),
	reveal: z.union([narration, some(telling)]).describe('What goes with the answer'),
	takeaway: narration.describe('What to remember'),
});

const challenge = z.strictObject({
	goal: narration,
	wins_when: expect.optional(),
	repair: z
		.array(z.enum(findingKinds))
		.min(1)
		.optional()
		.describe('The learner edits the playbook until the sweep has no finding of these kinds'),
	allow: some({
		faults: z.array(z.enum(Object.keys(faultForms) as Array<Fault['kind']>)),
		most_faults: z.int().min(1),
		settings: z.array(z.enum([...settableKeywords, 'forks', 'limit', 'tags', 'skip_tags'])),
	}).optional(),
	hints: z.array(narration).optional(),
	solution: z.strictObject({say: narration, change: changesSchema}),
});

export const scenarioSchema = z
	.strictObject({
		rollscope: z.literal(formatVersion).describe('The version of this format'),
		...some({
			$schema: text,
			title: text,
			summary: text.describe('One line for the picker'),
			chapter: text.describe('The heading that the picker lists it under'),
			order: z.number().describe('Its place in the picker'),
			minutes: z.int().min(1).max(1440).describe('How long it takes with a class'),
			notes: text.describe('For the speaker, before the first beat'),
			folder: z
				.union([text, z.literal(false)])
				.describe(
					"Where paths start, from this file's folder; false for no files but those written here",
				),
			...run,
			log: text.describe('The log of a real run to replay: a path, or the log as a block of text'),
			expect: expect.describe('The outcome'),
			open: some(scene).describe('Where a scenario with no beats opens'),
			beats: z.array(beat).describe('A walkthrough'),
			challenge: challenge.describe('A goal for the learner to reach'),
		}).shape,
	})
	.meta({title: 'rollscope scenario', anyOf: [{required: ['playbook']}, {required: ['log']}]});

export type ScenarioData = z.infer<typeof scenarioSchema>;
export type ChangesData = z.infer<typeof changesSchema>;
export type BeatData = z.infer<typeof beat>;
export type ExpectData = z.infer<typeof expect>;
