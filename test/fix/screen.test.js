import {readFileSync} from 'node:fs';
import path from 'node:path';
import {expect, test} from 'vitest';
import {writeMend} from '../../source/terminal/write-mend.js';
import {finishWork} from '../../source/ui/render-frame.js';
import {temporaryProject} from '../helpers/cli.js';
import {displayOf, fatalRollout, frame, open, press} from '../helpers/screen.js';

test('M shows the diff beside the fault before and after, and only a yes to W writes it', async () => {
	const folder = temporaryProject(fatalRollout);
	const site = () => readFileSync(path.join(folder, 'site.yml'), 'utf8');
	const shown = press(finishWork(press(await open({folder}), 'x')), 'Tab M');
	for (const size of ['80x24', '160x45']) {
		expect(frame(shown, displayOf(size))).toMatch(/Before.*After/s);
		expect(frame(shown, displayOf(size))).toMatch(/\+ +serial: 1/);
	}

	expect(press(shown, 'W Enter').request).toBeUndefined();
	expect(site()).toBe(fatalRollout['site.yml']);
	const agreed = press(shown, 'W Down Enter');
	expect(agreed.request).toEqual({kind: 'write-mend'});
	expect(writeMend(agreed)).toMatchObject({text: 'Wrote 1 file.'});
	expect(site()).toContain('serial: 1');
});
