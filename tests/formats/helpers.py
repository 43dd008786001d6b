"""Builders of instances and workbooks."""

import io

import openpyxl

from wsd_blstm import Instance


def build_instance(marked_text, lemma="bank", *senses, id_="1"):
    """Build an instance whose target is between asterisks in `marked_text`."""
    before, target, after = marked_text.split("*")
    return Instance(id_, lemma, before + target + after, len(before), len(before + target), senses)


def build_workbook(rows):
    workbook = openpyxl.Workbook()
    for row in rows:
        workbook.active.append(row)
    return workbook


def save_workbook(workbook):
    """Return the bytes of an .xlsx file."""
    workbook.save(content := io.BytesIO())
    return content.getvalue()
