import {readFileSync} from 'node:fs';
import {expect, test} from 'vitest';
import {capture} from '../../source/commands/capture.js';
import {measures} from '../../source/scenario/measures.js';
import {scenarioSchema} from '../../source/scenario/schema.js';
import {temporaryProject} from '../helpers/cli.js';
import {fatalRollout} from '../helpers/screen.js';
import {head} from './helpers.js';

const page = name => readFileSync(new URL(`../../docs/${name}.md`, import.meta.url), 'utf8');
const blocksIn = text =>
	[...text.matchAll(/^```(\w+)\n(.*?)^```/gms)].map(([, language, body]) => ({language, body}));

test('each command of "Writing a lesson" works on the file as it stands there', async () => {
	let lesson = '';
	const runs = blocksIn(page('writing-a-lesson')).flatMap(({language, body}) => {
		lesson += language === 'yaml' ? body : '';
		const folder = temporaryProject({'my-lesson.yml': lesson});
		return language === 'sh'
			? body
					.trim()
					.split('\n')
					.map(async line => capture(line.split(' ').slice(1), {folder}))
			: [];
	});
	const results = await Promise.all(runs);
	expect(results.map(({exitCode}) => exitCode)).toEqual([0, 0, 0, 0, 0, 0]);
});

test('the examples of the reference hold', async () => {
	const [whole, expected, challenge] = blocksIn(page('scenarios')).map(({body}) => body);
	const files = {
		'a.yml': whole,
		'b.yml': `${head}faults: [fail: h03@Health check]\n${expected}`,
		'c.yml': head + challenge,
	};
	const {stdout} = await capture(['run', '.'], {
		folder: temporaryProject({...fatalRollout, ...files}),
	});
	expect(stdout).toContain('3 scenarios, none failed.');
});

test('the reference names every key and measure', () => {
	const {shape} = scenarioSchema;
	const names = [
		shape,
		shape.options.unwrap().shape,
		shape.beats.unwrap().element.shape,
		measures,
	].flatMap(each => Object.keys(each));
	expect(
		names.filter(name => name !== '$schema' && !page('scenarios').includes(`\`${name}\``)),
	).toEqual([]);
});
