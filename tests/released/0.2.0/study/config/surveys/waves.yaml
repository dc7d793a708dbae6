format_version: 1
title: Two synthetic waves
year: 2020..2021
file: ../../data/synthetic_poll.csv
date: {variable: day}
areas:
  ward: {variable: ward}
  council: {variable: council}
weight: {variable: weight}
demographics:
  sex: {variable: sex, codes: {male: male, female: female}}
questions:
  support: {type: binary, variable: vote, codes: {yes: 1, no: 0}, dont_know: none}
  trust: {type: ordinal, variable: rating, codes: {low: 1, some: 2..3, high: 4..5}, dont_know: none}
